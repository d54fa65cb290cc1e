"""AdamW, with Muon's direction in place of Adam's for the inner matrices. A test holds it to training/torch/optimizer.cpp."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ._network import Floats
from ._weights import Weights

MOMENTUM = 0.9
SQUARE_MOMENTUM = 0.99
# These keep the moments of unused embedding rows out of the slow subnormal range.
TINY_GRADIENT = 1e-20
TINY_SQUARE = 1e-18
NEWTON_SCHULZ_STEPS = 4
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
LONGEST_GRADIENT = 2.0


class Muon:
    """Its moments are laid out like the weights, so that a checkpoint can hold them."""

    def __init__(self, weights: Weights, matrices: set[str], weight_decay: float) -> None:
        self._weights, self._matrices, self._weight_decay = weights, matrices, weight_decay
        # A weight that two layers share has two names, and takes one step.
        names = {tensor: name for name, tensor in weights.tensors().items() if isinstance(tensor, nn.Parameter)}
        self.parameters = {name: tensor for tensor, name in names.items() if tensor.requires_grad}

    def load(self, first_moment: Floats, second_moment: Floats, device: torch.device) -> None:
        self._first, self._second = (torch.from_numpy(moment).to(device) for moment in (first_moment, second_moment))
        self._gradient, self._direction = torch.zeros_like(self._first), torch.zeros_like(self._first)
        self._parts = [self._weights.parts_of(flat) for flat in (self._gradient, self._first, self._direction)]

    def moments(self) -> tuple[Floats, Floats]:
        return self._first.cpu().numpy(), self._second.cpu().numpy()

    @torch.no_grad()
    def step(self, gradients: Sequence[Sequence[Tensor | None]], rate: float, number: int) -> None:
        """`gradients` has those of `parameters` for each part of the batch. Steps are numbered from 1."""
        gradient, (own_gradient, own_first, own_direction) = self._gradient.zero_(), self._parts
        for part in gradients:
            for name, addend in zip(self.parameters, part, strict=True):
                if addend is not None:
                    own_gradient[name].add_(addend.to(gradient.device))
        gradient.mul_((LONGEST_GRADIENT / (gradient.norm() + 1e-6)).clamp(max=1))

        self._first.lerp_(gradient + TINY_GRADIENT, 1 - MOMENTUM)
        self._second.mul_(SQUARE_MOMENTUM).addcmul_(gradient, gradient, value=1 - SQUARE_MOMENTUM).add_(TINY_SQUARE)
        unbias = math.sqrt(1 - SQUARE_MOMENTUM**number) / (1 - MOMENTUM**number)
        torch.div(unbias * self._first, self._second.sqrt(), out=self._direction)
        for name, weight in self.parameters.items():
            direction = own_direction[name]
            if name in self._matrices:
                direction = muon_direction(own_gradient[name].lerp(own_first[name], MOMENTUM))
            weight.mul_(1 - rate * self._weight_decay).add_(direction.to(weight), alpha=-rate)


def muon_direction(momentum: Tensor) -> Tensor:
    """Pushes a matrix's singular values toward 1, so an update moves in its rare directions as far as in its common ones."""
    matrix = momentum.flatten(1)
    rows, columns = matrix.shape
    if rows > columns:
        return muon_direction(matrix.T).T.reshape(momentum.shape)
    # Square layers that are computed as one, such as a gate's two halves, each get their own step.
    layers = columns // rows if momentum.ndim == 2 and columns % rows == 0 else 1
    x = torch.stack(matrix.chunk(layers, 1))
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    linear, cubic, quintic = NEWTON_SCHULZ
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = x.bmm(x.mT)
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return torch.cat(x.unbind(), 1).reshape(momentum.shape) * (0.2 * math.sqrt(columns // layers))
