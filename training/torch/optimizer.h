// The optimiser: AdamW, with Muon's direction in place of Adam's for the matrices of the blocks.
#pragma once

#include <torch/optim/optimizer.h>

#include <cmath>

#include "training/learner.h"
#include "training/torch/module.h"

namespace kalaha {

constexpr float kMomentum = 0.9F;
constexpr float kSquareMomentum = 0.99F;
/// These keep the moments of unused embedding rows out of the slow subnormal range.
constexpr float kTinyGradient = 1e-20F;
constexpr float kTinySquare = 1e-18F;
/// Each of Muon's steps applies an odd polynomial to a matrix's singular values.
constexpr int kNewtonSchulzSteps = 4;
constexpr std::array<float, 3> kNewtonSchulz = {3.4445F, -4.7750F, 2.0315F};

/// A gradient that is longer than this is shortened.
constexpr double kLongestGradient = 2;

/// Makes up for the moments' start from zero.
inline double unbias_factor(int64_t step) {
  return std::sqrt(1 - std::pow(kSquareMomentum, step)) / (1 - std::pow(kMomentum, step));
}

/// Makes the entries of Muon's direction about as large as Adam's, so that one rate serves both.
inline double muon_scale(int64_t width) { return 0.2 * std::sqrt(width); }

/// Its moments and its count of steps are those of `state`, where a checkpoint finds them.
class Muon : public torch::optim::Optimizer {
 public:
  Muon(NetworkModule& network, LearnerState& state, const LearnerConfig& config);

  void set_rate(double rate) { rate_ = rate; }
  Tensor step(LossClosure closure = nullptr) override;
  /// Brings them back from a GPU.
  void store_moments();

 private:
  struct Entry {
    Tensor weight;
    Tensor first_moment;
    Tensor second_moment;
    bool takes_muon;
  };

  LearnerState& state_;
  double weight_decay_;
  double rate_ = 0;
  Tensor first_moments_;
  Tensor second_moments_;
  std::vector<Entry> entries_;
};

}  // namespace kalaha
