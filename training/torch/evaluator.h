// The LibTorch network in self-play. It takes a GPU to make it faster than the integer one.
#pragma once

#include "models/network.h"
#include "training/torch/network.h"

namespace kalaha {

/// Its roundings depend on the batch.
std::shared_ptr<const Network> torch_evaluator(const Model& model, const TorchNetwork& network);

}  // namespace kalaha
