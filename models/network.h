// A model made ready to play: positions in, predictions out.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <span>

#include "models/model.h"

namespace kalaha {

struct Prediction {
  std::array<float, kMaxPits> logits;  ///< For every pit, empty ones too.
  float value;                         ///< For the mover: a lead in stones, or a result.
  /// The logarithm of the error that the network expects of that value. 0 if it has no doubt.
  float log_doubt = 0;
};

/// In stones. A value that lies within ± `limit` cannot be further off than twice that.
inline float doubt_of(const Prediction& prediction, float limit) {
  return std::min(std::exp(prediction.log_doubt), 2 * limit);
}

/// All that the search knows of a back end. Threads can share one.
class Network {
 public:
  virtual ~Network() = default;

  const Rules& rules() const { return rules_; }
  ValueKind value_kind() const { return value_kind_; }
  bool has_doubt() const { return has_doubt_; }
  /// It calls a function of the user's. Each call is costly, it may look at the stores, and it may
  /// learn between two searches, so no prediction may be kept from one for the next.
  bool is_callback() const { return is_callback_; }
  /// If so, two positions with the same pits get the same prediction.
  bool ignores_stores() const { return value_kind_ == ValueKind::kMargin && !is_callback_; }

  virtual void evaluate(std::span<const Position> positions,
                        std::span<Prediction> predictions) const = 0;

 protected:
  explicit Network(const Model& model)
      : rules_(model.game.rules),
        value_kind_(model.shape.value),
        has_doubt_(model.shape.has_doubt) {}
  /// For a callback, which has no model.
  Network(const Rules& rules, ValueKind value_kind, bool has_doubt)
      : rules_(rules), value_kind_(value_kind), has_doubt_(has_doubt), is_callback_(true) {}

 private:
  Rules rules_;
  ValueKind value_kind_;
  bool has_doubt_;
  bool is_callback_ = false;
};

/// A gated network with 8-bit weights and activations. A position's prediction is the same, bit
/// for bit, in every batch and on every processor. Throws InputError for any other type.
std::shared_ptr<const Network> integer_network(const Model& model);

/// The same network in floats, with Eigen. A prediction does not depend on the batch.
std::shared_ptr<const Network> float_network(const Model& model);

/// Weights that are finite can still overflow, and the search must never see a NaN.
constexpr float kLargestOutput = 1e4F;

/// From a network's outputs: a logit for each pit, the value, and the logarithm of the doubt.
inline Prediction prediction_of(const float* outputs, int pits) {
  const auto tame = [](float number) { return std::abs(number) < kLargestOutput ? number : 0; };
  Prediction prediction = {{}, tame(kValueScale * outputs[pits]), tame(outputs[pits + 1])};
  for (int pit = 0; pit < pits; ++pit) prediction.logits[pit] = tame(outputs[pit]);
  return prediction;
}

}  // namespace kalaha
