// AlphaZero's loss: cross-entropy to the search's policy, plus the squared error of the value.
#pragma once

#include "training/replay.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// Samples as tensors. The batch is the last dimension, so that the softmax is vector code.
struct Targets {
  Tensor mask;    ///< [pits, batch]: 0 for a legal move, and far below 0 for an empty pit.
  Tensor policy;  ///< [pits, batch]
  Tensor value;   ///< [1, batch], in the units of the network's output.
};
Targets targets_of(std::span<const Sample> samples, int pits, torch::Device device);

struct Loss {
  Tensor log_policy;
  Tensor policy;  ///< This and the next two are sums over the batch.
  Tensor value;
  Tensor total;
};

inline Loss loss_of(const Tensor& logits, const Tensor& values, const Targets& targets,
                    double value_weight) {
  const Tensor log_policy = (logits + targets.mask).log_softmax(0);
  const Tensor policy_loss = -(log_policy * targets.policy).sum();
  const Tensor value_loss = (values - targets.value).square().sum();
  return {log_policy, policy_loss, value_loss, policy_loss.add(value_loss, value_weight)};
}

}  // namespace kalaha
