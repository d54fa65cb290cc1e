// Positions and samples as tensors.
#pragma once

#include "models/encoder.h"
#include "training/replay.h"
#include "training/torch/module.h"

namespace kalaha {

Inputs inputs_of(std::span<const Position> positions, const Encoder& encoder, torch::Device device);

/// Positions, with what the network should have said of them.
struct Batch {
  Inputs inputs;
  Tensor mask;    ///< [batch, pits]: 0 for a legal move, and far below 0 for an empty pit.
  Tensor policy;  ///< [batch, pits]
  Tensor value;   ///< [batch], in the units of the network's value.
};
Batch batch_of(std::span<const Sample> samples, const Encoder& encoder, torch::Device device);

}  // namespace kalaha
