"""What self-play gives a learner."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np


@dataclass(frozen=True, eq=False)
class Samples:
    """Positions, with what the network should learn to say of them. All four are arrays, or all are tensors."""

    positions: Any
    """uint8 [n, 2 * pits + 2]"""
    legal: Any
    """bool [n, pits]"""
    policy: Any
    """float32 [n, pits]: the search's policy, which is 0 for an illegal move."""
    value: Any
    """float32 [n], for the player to move: the stones still to be won, or an outcome from -1 to 1."""

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: Any) -> "Samples":
        """Those of a slice, a mask or a list of rows."""
        return Samples(*(part[rows] for part in vars(self).values()))

    @staticmethod
    def join(many: Iterable["Samples"]) -> "Samples":
        """Those of several calls of `SelfPlay.play` as one, for a replay."""
        return Samples(*map(np.concatenate, zip(*(vars(samples).values() for samples in many), strict=True)))

    def tensors(self, device: Any = None) -> "Samples":
        """The same as PyTorch tensors."""
        import torch

        return Samples(*(torch.as_tensor(part, device=device) for part in vars(self).values()))


Loss: TypeAlias = Callable[[Any, Samples], Any]
"""From a module and samples as tensors to a tensor of one number."""
