// Plays a model: the forward pass, in Eigen.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "models/model.h"

namespace kalaha {

struct Prediction {
  std::array<float, kMaxPits> logits;  ///< For every pit, empty ones too.
  float value;                         ///< For the player to move; see ValueKind.
};

/// Immutable, so threads can share one.
class Network {
 public:
  explicit Network(const Model& model);
  ~Network();

  const Rules& rules() const { return rules_; }
  ValueKind value_kind() const { return shape_.value; }

  /// A position's prediction is the same, bit for bit, whatever else is in the batch.
  void evaluate(std::span<const Position> positions, std::span<Prediction> predictions) const;

 private:
  struct Layers;

  Rules rules_;
  NetworkShape shape_;
  std::unique_ptr<const Layers> layers_;
};

}  // namespace kalaha
