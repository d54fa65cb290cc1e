// What `kalaha-train` gets from this folder. It can be included without LibTorch.
#pragma once

#include "models/libtorch.h"
#include "training/learner.h"

namespace kalaha {

/// The fused learner for a gated network on a CPU, and otherwise the plain one.
std::unique_ptr<Learner> make_torch_learner(const Config& config, Cluster& cluster);
std::unique_ptr<Learner> make_plain_learner(const Config& config, Cluster& cluster);
std::unique_ptr<Learner> make_fused_learner(const Config& config, Cluster& cluster);

/// For `run_in_libtorch`.
std::shared_ptr<const Network> module_on_cpu(const Model& model, Batches batches);

}  // namespace kalaha
