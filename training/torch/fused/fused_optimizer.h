// `Muon::step` for a gated network on a CPU: a piece of the weights at a time, on all threads.
#pragma once

#include "training/learner.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// `gradient` is laid out like the weights. It runs as task 0 of `pool`, and gives the same bits
/// for any number of threads. All ranks must take it together.
void take_fused_step(LearnerState& state, const std::vector<Parameter>& layout,
                     const Tensor& gradient, double rate, const LearnerConfig& config,
                     Cluster& cluster, ThreadPool& pool);

}  // namespace kalaha
