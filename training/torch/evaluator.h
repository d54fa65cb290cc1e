// A module as the `Network` that a search asks.
#pragma once

#include "models/libtorch.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// Throws InputError if this build's module of the model's type cannot take its weights.
std::shared_ptr<const Network> torch_evaluator(const Model& model, Batches batches,
                                               torch::Device device);

}  // namespace kalaha
