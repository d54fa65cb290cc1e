"""Networks as users write them."""

import torch
from torch import nn


class Mlp(nn.Module):
    """With what makes a resume hard: dropout, running statistics, a shared weight and a frozen one."""

    def __init__(self, pits=6, width=32, activation=nn.ReLU):
        super().__init__()
        inner = nn.Linear(width, width)
        self.layers = nn.Sequential(nn.Linear(2 * pits + 2, width), nn.BatchNorm1d(width), activation(), inner, nn.Dropout(0.1), inner)
        self.head = nn.Linear(width, pits + 1)
        self.scale = nn.Parameter(torch.tensor(0.25), requires_grad=False)

    def forward(self, positions):
        assert self.training == torch.is_grad_enabled(), "it learns in training mode, and plays in eval mode"
        outputs = self.head(self.layers(positions * self.scale).relu())
        return outputs[:, :-1], outputs[:, -1]


def mlp(seed=1, **options):
    torch.manual_seed(seed)
    return Mlp(**options)


def cross_entropy_and_error(module, samples):
    logits, values = module(samples.positions)
    policy_loss = nn.functional.cross_entropy(logits.masked_fill(~samples.legal, -1e4), samples.policy)
    return policy_loss + 0.1 * (values - samples.value).abs().mean()


def same_weights(first, second):
    ours, theirs = first.state_dict(), second.state_dict()
    return ours.keys() == theirs.keys() and all(torch.equal(ours[name], theirs[name]) for name in ours)
