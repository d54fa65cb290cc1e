"""A user's network as the library's searches call it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._game import Game, given_game
from ._identity import owner_of

AnyNetwork: TypeAlias = Callable[..., Any]
"""From uint8 positions [n, 2 * pits + 2] to logits [n, pits] and values [n], and perhaps doubts [n]."""
Floats: TypeAlias = NDArray[np.float32]

_TRIAL_BATCH = 11  # No other size is the same by chance.


def is_module(network: object) -> bool:
    return "torch" in sys.modules and isinstance(network, sys.modules["torch"].nn.Module)


def check_is_callable(network: object) -> None:
    if isinstance(network, type) or not callable(network):
        hint = f"; make one with {network.__name__}()" if isinstance(network, type) else ""
        raise ValueError(f"network: expected a module or a function, got {network!r}{hint}")  # noqa: TRY004


def own_settings(network: AnyNetwork) -> dict[str, Any]:
    """What a network knows of its game and its values, as a config's keys."""
    check_is_callable(network)
    if (owner := owner_of(network)) is None:
        return {}
    settings: dict[str, Any] = game_settings(owner.game)
    if isinstance(value := getattr(getattr(owner, "shape", None), "value", None), str):
        settings["network.value"] = value
    return settings


def game_settings(game: Game | None) -> dict[str, Any]:
    return {f"game.{name}": value for name, value in vars(known).items()} if (known := given_game(game)) else {}


class Callback:
    """Calls a network and checks the shapes of its outputs. It tries that once, so a slip is told at once.

    A module gets a tensor on its device, and runs in eval mode without gradients. Any other network gets an array.
    """

    def __init__(self, network: Any, game: Game, forward: AnyNetwork | None = None) -> None:
        self.network = network
        self.name = str(getattr(network, "__name__", type(network).__name__))
        self._pits = game.pits
        self._is_module = is_module(network)
        self._is_evaluating = False
        self._is_jax = False
        self.forward = forward or network
        """The network, or its method that gives the doubt too."""
        if self._is_module and forward is None:
            from .torch import _forward_of

            self.forward = _forward_of(self.network)
        self.has_doubt = len(self._outputs(np.tile(game.start, (_TRIAL_BATCH, 1)))) == 3

    def __call__(self, positions: NDArray[np.uint8]) -> tuple[Floats, Floats, Floats | None]:
        outputs = self._outputs(positions)
        if len(outputs) != 2 + self.has_doubt:
            raise ValueError(f"the network gave {len(outputs)} outputs, and at first it gave {2 + self.has_doubt}")
        return outputs[0], outputs[1], outputs[2] if self.has_doubt else None

    @property
    def device(self) -> Any:
        """That of the module's first tensor."""
        tensors = (tensor for kind in (self.network.parameters, self.network.buffers) for tensor in kind())
        return next((tensor.device for tensor in tensors), sys.modules["torch"].device("cpu"))

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """Each call does this for itself. Around many calls, it saves them the time."""
        if not self._is_module or self._is_evaluating:
            yield
            return
        mode = in_eval_mode(self.network) if self.network.training else nullcontext()
        with mode, sys.modules["torch"].no_grad():
            self._gpu = device if (device := self.device).type != "cpu" else None
            self._is_evaluating = True
            try:
                yield
            finally:
                self._is_evaluating = False

    def _outputs(self, positions: NDArray[np.uint8]) -> list[Floats]:
        if self._is_module:
            if not self._is_evaluating:
                with self.evaluating():
                    return self._outputs(positions)
            tensor = sys.modules["torch"].from_numpy(positions)
            return checked_shapes(self.forward(tensor.to(self._gpu) if self._gpu else tensor), len(positions), self._pits, _floats)
        # JAX compiles a function anew for each size of batch, so it gets only powers of two.
        count = len(positions)
        padded = 1 << (count - 1).bit_length() if self._is_jax else count
        outputs = self.forward(np.resize(positions, (padded, positions.shape[1])) if padded > count else positions)
        checked = checked_shapes(outputs, padded, self._pits, _floats)
        self._is_jax = type(outputs[0]).__module__.startswith("jax")
        return [output[:count] for output in checked]


def checked_shapes(outputs: Any, count: int, pits: int, convert: Callable[[Any], Any] = lambda output: output) -> list[Any]:
    """The logits, the values and any doubts. A column will do for the last two."""
    if not isinstance(outputs, (tuple, list)) or len(outputs) not in (2, 3):
        size = f" of {len(outputs)}" if isinstance(outputs, (tuple, list)) else ""
        raise ValueError(f"the network must return (logits, values), and it returned a {type(outputs).__name__}{size}")
    checked = list(map(convert, outputs))
    for i, output in enumerate(checked):
        shape, wanted = output.shape, (count,) if i else (count, pits)
        if shape == wanted:
            continue
        if i == 0 or (shape != (count, 1) and (shape, count) != ((), 1)):
            name = ("logits", "values", "doubts")[i]
            raise ValueError(f"for {count} positions the network's {name} must have the shape {wanted}, not {tuple(shape)}")
        checked[i] = output.reshape(count)
    return checked


@contextmanager
def in_eval_mode(module: Any) -> Iterator[None]:
    """Afterwards each layer is in the mode that it had."""
    modes = [(layer, layer.training) for layer in module.modules()]
    module.eval()
    try:
        yield
    finally:
        module.train(modes[0][1])
        for layer, mode in modes:
            layer.training = mode


def _floats(output: Any) -> Floats:
    if hasattr(output, "detach"):
        try:
            output = output.numpy()
        except (RuntimeError, TypeError):  # It has a gradient, is on a GPU, or has a type that NumPy lacks.
            output = output.detach().float().cpu().numpy()
    return np.asarray(output, np.float32)
