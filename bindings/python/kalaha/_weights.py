"""A module's weights as one list of floats, which is how a run stores them."""

import math

import torch
from torch import Tensor, nn

from ._network import Floats
from .torch import Network, _layout


class Weights:
    """The tensors of a module, in the order of its model file. `is_ours` says that it is stored as the type gated."""

    def __init__(self, module: nn.Module, is_ours: bool) -> None:
        self._module = module
        state = module.state_dict(keep_vars=True)
        if is_ours and isinstance(module, Network):
            names = [name for name, _ in _layout(module.game, module.shape).tensors()]
        else:
            names = sorted(name for name, tensor in state.items() if _is_stored(name, tensor))
        self.layout = [(name, list(state[name].shape)) for name in names]
        self._sizes = [math.prod(shape) for _, shape in self.layout]

    def tensors(self) -> dict[str, Tensor]:
        """Looked up each time, since a module may replace a buffer."""
        state = self._module.state_dict(keep_vars=True)
        return {name: state[name] for name, _ in self.layout}

    def parts_of(self, flat: Tensor) -> dict[str, Tensor]:
        """Views of a list that is laid out like the weights."""
        return {name: part.view(shape) for (name, shape), part in zip(self.layout, flat.split(self._sizes), strict=True)}

    def get(self) -> Floats:
        return torch.cat([tensor.detach().flatten().float().cpu() for tensor in self.tensors().values()]).numpy()

    def set(self, weights: Floats) -> None:
        parts = self.parts_of(torch.from_numpy(weights))
        with torch.no_grad():
            for name, tensor in self.tensors().items():
                tensor.copy_(parts[name])


def _is_stored(name: str, tensor: object) -> bool:
    if not isinstance(tensor, Tensor) or tensor.is_complex():
        raise ValueError(f"a run stores only tensors of real numbers, and the module's {name!r} is not one")
    if not tensor.is_floating_point() and not torch.equal(tensor.float().to(tensor.dtype), tensor):
        raise ValueError(f"a run stores 32-bit floats, and the whole numbers in the module's {name!r} are too large for that")
    # A buffer with infinities is a constant, such as an attention mask, and the module brings it.
    return tensor.numel() > 0 and (isinstance(tensor, nn.Parameter) or not tensor.isinf().any())
