// Where the learner's tensors are, and how they get to the other ranks.
#pragma once

#include "training/cluster/cluster.h"
#include "training/config.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// Throws InputError if the config's device is not there.
torch::Device choose_device(const Config& config, const Cluster& cluster);

/// Through the host's memory, so that MPI need not know of GPUs.
Tensor summed_over_ranks(const Tensor& own, Cluster& cluster);

/// Adds the other ranks' gradients to each weight's own. One that had none then has zeros.
void sum_gradients(const Tensors& weights, Cluster& cluster);

}  // namespace kalaha
