// AlphaZero's loss: cross-entropy to the search's policy, plus the squared error of the value.
#pragma once

#include "training/learner.h"
#include "training/torch/batch.h"

namespace kalaha {

struct Loss {
  Tensor total;     ///< What the learner makes smaller.
  Losses reported;  ///< For the metrics.
};

/// Threads and ranks each take a part of a batch. So each term is a sum over the part, and it is
/// divided by the size of the whole batch.
inline Loss loss_of(const Outputs& outputs, const Batch& batch, const LearnerConfig& config) {
  // LibTorch's softmax is several times faster down a column than along a short row.
  const Tensor log_policy = (outputs.logits + batch.mask).t().log_softmax(0).t();
  const Tensor policy_loss = -(log_policy * batch.policy).sum();
  const Tensor value_loss = (outputs.value - batch.value).square().sum();
  const Tensor total = policy_loss + config.value_weight * value_loss;

  const double share = 1.0 / config.batch_size;
  const Tensor logs = log_policy.detach().clamp_min(-60);
  return {share * total,
          {.policy = share * policy_loss.item<double>(),
           .value = share * kValueScale * kValueScale * value_loss.item<double>(),
           .entropy = -share * (logs.exp() * logs).sum().item<double>()}};
}

}  // namespace kalaha
