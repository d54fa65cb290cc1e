"""AlphaZero's loss, and the doubt's. A test holds them to training/torch/loss.h."""

import torch
from torch import Tensor

from . import _core
from ._samples import Samples

# Finite, because minus infinity times a zero target is NaN.
MASKED_LOGIT = -1e4


def usual_loss(outputs: list[Tensor], samples: Samples, stones_per_unit: float, value_weight: float) -> tuple[Tensor, Tensor]:
    """The loss, and for the metrics: the cross-entropy, the value's squared error in stones, and the policy's entropy."""
    logits, values, *doubts = (output.float() for output in outputs)
    # PyTorch's softmax is several times faster down a column than along a short row.
    log_policy = torch.where(samples.legal, logits, MASKED_LOGIT).clamp_min(MASKED_LOGIT).T.log_softmax(0).T
    policy_loss = -(log_policy * samples.policy).sum() / len(samples)
    errors = stones_per_unit * (values - samples.value)
    value_loss = errors.square().mean()
    total = policy_loss + value_weight / _core.VALUE_SCALE**2 * value_loss
    if doubts:
        total = total + doubt_loss(stones_per_unit * doubts[0], errors)
    with torch.no_grad():
        logs = log_policy.clamp_min(-60)
        return total, torch.stack([policy_loss, value_loss, -(logs.exp() * logs).sum() / len(samples)])


def doubt_loss(doubts: Tensor, errors: Tensor) -> Tensor:
    """Its slope is 0 where the doubt is the mean of the value's errors, both in stones. It leaves the value alone."""
    weight, least_error, largest_log_surprise = 0.1, 0.05, 2.1
    log_doubts = (doubts + 1e-20).log()
    surprise = ((errors.detach().abs() + least_error).log() - log_doubts.detach()).clamp_max(largest_log_surprise).exp()
    return weight * ((1 - surprise) * log_doubts).mean()
