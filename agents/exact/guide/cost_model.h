// Forecasts how many nodes a claim takes to settle, whichever way it falls.
#pragma once

#include <array>
#include <span>

#include "agents/exact/claim.h"
#include "support/aligned_vector.h"

namespace kalaha {

/// A cost is the natural logarithm of a number of nodes. It is a rule of thumb, plus what a small
/// network has learned to add: embeddings of the inputs, summed, and then one hidden layer.
class CostModel {
 public:
  struct Inputs {
    std::array<uint16_t, 2 * kMaxPits + 6> rows;  ///< Of the embedding.
    float rule_of_thumb;
  };
  /// `spare` is by how many stones the claim is expected to hold; it is negative if it should fail.
  static Inputs inputs_of(Claim claim, float spare, int table_stones);

  /// The rule of thumb alone.
  CostModel() = default;
  /// `weights` must be `weight_count` many.
  explicit CostModel(std::span<const float> weights) : weights_(weights.begin(), weights.end()) {}
  static size_t weight_count();

  bool has_learned() const { return !weights_.empty(); }
  std::span<const float> weights() const { return weights_; }
  float cost(const Inputs& inputs) const;

 private:
  AlignedVector<float> weights_;
};

struct CostSample {
  CostModel::Inputs inputs;
  float cost;
};

/// Adam, on a loss whose minimum is the logarithm of the mean number of nodes. The mean of the
/// logarithm would overlook the rare subtrees that hold most of a proof.
class CostLearner {
 public:
  static constexpr int kBatch = 512;

  CostLearner(const CostModel& start, Random random);

  /// One step, on a batch that is drawn from `samples`.
  void step(std::span<const CostSample> samples, float learning_rate);
  CostModel model() const { return CostModel(weights_); }

 private:
  Random random_;
  AlignedVector<float> weights_;
  AlignedVector<float> gradient_;
  AlignedVector<float> momentum_;
  AlignedVector<float> variance_;
  int steps_ = 0;
};

}  // namespace kalaha
