// AlphaZero's loss: cross-entropy to the search's policy, plus the squared error of the value.
// A network with doubt has a third term.
#pragma once

#include "training/learner.h"
#include "training/torch/batch.h"

namespace kalaha {

struct Loss {
  Tensor total;     ///< What the learner makes smaller.
  Losses reported;  ///< For the metrics.
};

/// Its slope is 0 where the doubt is the mean of the value's errors. It leaves the value alone.
inline Tensor doubt_loss(const Tensor& log_doubt, const Tensor& value_error) {
  constexpr double kWeight = 0.1;
  constexpr double kLeastError = 0.05;         // In stones. Finer doubts are of no use to a search.
  constexpr double kLargestLogSurprise = 2.1;  // So that no one position takes over a batch.
  const Tensor error = kValueScale * value_error.detach().abs() + kLeastError;
  const Tensor surprise = (error.log() - log_doubt.detach()).clamp_max(kLargestLogSurprise).exp();
  return kWeight * ((1 - surprise) * log_doubt).sum();
}

/// Threads and ranks each take a part of a batch. So each term is a sum over the part, and it is
/// divided by the size of the whole batch.
inline Loss loss_of(const Outputs& outputs, const Batch& batch, const LearnerConfig& config) {
  // LibTorch's softmax is several times faster down a column than along a short row.
  const Tensor log_policy = (outputs.logits + batch.mask).t().log_softmax(0).t();
  const Tensor policy_loss = -(log_policy * batch.policy).sum();
  const Tensor value_error = outputs.value - batch.value;
  const Tensor value_loss = value_error.square().sum();
  Tensor total = policy_loss + config.value_weight * value_loss;
  if (outputs.log_doubt.defined()) total = total + doubt_loss(outputs.log_doubt, value_error);

  const double share = 1.0 / config.batch_size;
  const Tensor logs = log_policy.detach().clamp_min(-60);
  return {share * total,
          {.policy = share * policy_loss.item<double>(),
           .value = share * kValueScale * kValueScale * value_loss.item<double>(),
           .entropy = -share * (logs.exp() * logs).sum().item<double>()}};
}

}  // namespace kalaha
