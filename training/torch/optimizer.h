// One step down a gradient: AdamW, with Muon's direction in place of Adam's for the blocks'
// matrices.
#pragma once

#include "training/torch/device.h"
#include "training/torch/network.h"

namespace kalaha {

/// Each is one flat tensor for the whole network, which makes a step a handful of operations.
struct Trainable {
  Tensor weights;
  Tensor first_moment;
  Tensor second_moment;
};

/// `step` counts from 1. All ranks must take it together.
void take_step(const Trainable& trainable, const Tensor& gradient, double rate, int64_t step,
               const LearnerConfig& config, const TorchNetwork& network, Cluster& cluster);

}  // namespace kalaha
