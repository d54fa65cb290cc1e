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
};

/// All that the search knows of a back end. Immutable, so threads can share one.
class Network {
 public:
  virtual ~Network() = default;

  const Rules& rules() const { return rules_; }
  ValueKind value_kind() const { return value_kind_; }

  virtual void evaluate(std::span<const Position> positions,
                        std::span<Prediction> predictions) const = 0;

 protected:
  explicit Network(const Model& model) : rules_(model.game.rules), value_kind_(model.shape.value) {}

 private:
  Rules rules_;
  ValueKind value_kind_;
};

/// A gated network with 8-bit weights and activations. A position's prediction is the same, bit
/// for bit, in every batch and on every processor. Throws InputError for any other type.
std::shared_ptr<const Network> integer_network(const Model& model);

/// The same network in floats, with Eigen. A prediction does not depend on the batch.
std::shared_ptr<const Network> float_network(const Model& model);

/// Weights that are finite can still overflow, and the search must never see a NaN.
constexpr float kLargestOutput = 1e4F;

/// From the head's outputs: a logit for each pit, and then the value.
inline Prediction prediction_of(const float* outputs, int pits) {
  const auto tame = [](float number) { return std::abs(number) < kLargestOutput ? number : 0; };
  Prediction prediction = {{}, tame(kValueScale * outputs[pits])};
  for (int pit = 0; pit < pits; ++pit) prediction.logits[pit] = tame(outputs[pit]);
  return prediction;
}

}  // namespace kalaha
