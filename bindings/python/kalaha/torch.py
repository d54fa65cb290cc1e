"""A model file as a `torch.nn.Module`, and back: what is trained here gets the search, certificates and browser game."""

import math
import os
import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor, nn

from . import _core
from ._agent import Agent, name_or_path
from ._game import Game, game_of, given_game, native, native_or_none, rows_of
from ._identity import check_not_misjudged
from ._sum_rows import sum_rows
from ._vector_env import VectorEnv

__all__ = ["Network", "Shape", "load", "save"]

# Small enough to take all probability away, and finite, so that an entropy stays a number.
_EMPTY_PIT_LOGIT = -1e4


class Shape(NamedTuple):
    """As under `network` in a training config."""

    width: int
    blocks: int
    value: str
    more_stones: tuple[int, ...]
    doubt: bool = False


class Network(nn.Module):
    """The network that `kalaha train` trains, with new weights. Its `state_dict` has the names of the model file.

    Args:
        game: The default is `kalaha.Game()`.
        width: A multiple of 16.
        blocks: Residual blocks, 0 to 32.
        value: "margin" or "outcome"; see `forward`.
        more_stones: Stones a pit of other starts that it is to know.
        doubt: Whether it also predicts the error of its own value; see `with_doubt`.
    """

    _read_from_halves = False

    def __init__(
        self,
        game: Game | None = None,
        width: int = 64,
        blocks: int = 3,
        value: str = "margin",
        more_stones: tuple[int, ...] = (),
        doubt: bool = False,
    ) -> None:
        super().__init__()
        self.game = given_game(game) or Game()
        layout = _layout(self.game, Shape(width, blocks, value, tuple(more_stones), bool(doubt)))
        self.shape = _shape_of(layout)
        self.games = 0
        """The games of self-play behind the weights, which the file records."""

        weights = _by_name(layout, layout.initial_weights(int(torch.randint(2**62, ()))))

        def under(prefix: str) -> nn.ParameterDict:
            return nn.ParameterDict({n.removeprefix(prefix): w for n, w in weights.items() if n.startswith(prefix)})

        self.embedding = under("embedding.")
        self.blocks = nn.ModuleList(
            nn.ModuleDict({part: under(f"blocks.{block}.{part}.") for part in ("in", "out")})
            for block in range(self.shape.blocks)
        )
        self.head = under("head.")
        self.doubt = under("doubt.")
        self._first_checksums = _checksums(self)

    def forward(self, positions: ArrayLike | Tensor) -> tuple[Tensor, Tensor]:
        """The logits [n, pits] and the values [n] of positions [n, 2 * pits + 2], in an array or a tensor.

        An empty pit's logit is -10,000. A "margin" network's value is the mover's lead in the stones still to be won,
        so the sum of the gains to come, and it does not see the stores. An "outcome" network's is -1 for a loss up to 1
        for a win. The search relies on these meanings.
        """
        logits, values, _ = self._run(positions)
        return logits, values

    def with_doubt(self, positions: ArrayLike | Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """As `forward`, and then the doubts [n]: the error that it expects of each value, in the value's units."""
        if not self.shape.doubt:
            raise ValueError("this network has no doubt; make one with Network(doubt=True)")
        logits, values, hidden = self._run(positions)
        return logits, values, self._doubts(hidden).reshape(values.shape)

    def _doubts(self, hidden: Tensor) -> Tensor:
        doubts: Tensor = (hidden @ self.doubt["weight"] + self.doubt["bias"]).exp() / self._stones_per_unit
        return doubts.squeeze(1)

    def _run(self, positions: ArrayLike | Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the values, and what the last block hands to the head."""
        check_not_misjudged(self.game)
        rows, shape = rows_of(self.game, positions)
        table, slope = self.embedding["table"], self.embedding["slope"]
        inputs, factors = map(torch.from_numpy, _layout(self.game, self.shape).encode(rows))
        hidden = torch.addmm(sum_rows(table, inputs), factors.to(slope), slope)
        block: Any
        for block in self.blocks:
            gate, signal = torch.addmm(block["in"]["bias"], hidden, block["in"]["weight"]).chunk(2, dim=-1)
            hidden = torch.addmm(hidden, gate.relu() * signal, block["out"]["weight"])
        outputs = hidden @ self.head["weight"] + self.head["bias"]

        empty = torch.from_numpy(rows[:, : self.game.pits] == 0).to(outputs.device)
        logits = outputs[:, :-1].masked_fill(empty, _EMPTY_PIT_LOGIT)
        values = _core.VALUE_SCALE / self._stones_per_unit * outputs[:, -1]
        return logits.reshape(*shape, self.game.pits), values.reshape(shape), hidden

    def policy(self, positions: ArrayLike) -> NDArray[np.int64]:
        """The likeliest action in each position, for `kalaha.blunders` and the others."""
        with torch.no_grad():
            logits: Tensor = self(positions)[0]
        return logits.argmax(dim=-1).cpu().numpy()

    def agent(self, keys: str = "") -> Agent:
        """The weights as they are now, in 8 bits and with a search. `keys` are an agent's, such as "sims=256"."""
        return Agent.from_bytes(_file_of(self), keys)

    @property
    def _stones_per_unit(self) -> float:
        return _core.stones_per_unit(self.shape.value)

    @property
    def _trained_stones(self) -> list[int]:
        return sorted({self.game.stones, *self.shape.more_stones})


def load(model: str | os.PathLike[str] = "pretrained", game: Game | None = None) -> Network:
    """Reads a model file, a checkpoint, a run folder, or the "pretrained" model.

    With a `game`, that is the network's, and it must have learned that number of stones.
    """
    layout, weights, games, read_from_halves = _core.load(name_or_path(model, "model"), native_or_none(game))
    with torch.random.fork_rng(devices=[]):
        network = Network(game_of(layout.game()), *_shape_of(layout))
    network.load_state_dict(_by_name(layout, weights))
    network._first_checksums = _checksums(network)
    network.games = games
    network._read_from_halves = read_from_halves
    return network


def save(network: Network, path: str | os.PathLike[str]) -> None:
    """Writes a model file, such as "mine.safetensors". It replaces a file that is there, whole or not at all."""
    _core.write_file(name_or_path(path, "path"), _file_of(network))


@cache
def _layout(game: Game, shape: Shape) -> _core.Layout:
    more_stones = ",".join(map(str, shape.more_stones))
    return _core.Layout(native(game), str(shape.width), str(shape.blocks), str(shape.value), more_stones, shape.doubt)


def _shape_of(layout: _core.Layout) -> Shape:
    width, blocks, value, more_stones, doubt = layout.shape()
    return Shape(width, blocks, value, tuple(more_stones), doubt)


def _checksums(network: Network) -> tuple[int, int]:
    """Of the doubt's weights, and of all the others. A network without doubt needs none."""
    if not network.shape.doubt:
        return 0, 0
    sums = {True: 0, False: 0}
    for name, weights in network.state_dict().items():
        of_doubt = name.startswith("doubt.")
        sums[of_doubt] = zlib.crc32(weights.float().cpu().numpy().tobytes(), sums[of_doubt])
    return sums[True], sums[False]


def _has_stale_doubt(network: Network) -> bool:
    """Training that left the doubt out has changed what it reads, so that it would mislead the search."""
    (doubt, others), (first_doubt, first_others) = _checksums(network), network._first_checksums
    return doubt == first_doubt and others != first_others


def _by_name(layout: _core.Layout, weights: NDArray[np.float32]) -> dict[str, nn.Parameter]:
    tensors = layout.tensors()
    parts = torch.from_numpy(weights).split([math.prod(shape) for _, shape in tensors])
    return {name: nn.Parameter(part.reshape(shape).clone()) for (name, shape), part in zip(tensors, parts, strict=True)}


def _file_of(network: Network) -> bytes:
    if not isinstance(network, Network):
        raise ValueError(f"a model file holds a kalaha.torch.Network, not a {type(network).__name__}")  # noqa: TRY004
    layout, state = _layout(network.game, network.shape), network.state_dict()
    for name, shape in layout.tensors():
        if name not in state or list(state[name].shape) != shape:
            raise ValueError(f"a model file needs the tensor {name!r} with the shape {shape}")
    # A model file would play as the plain Network does, and so be taken for a network that it is not.
    if own := _departures(network):
        raise ValueError(
            f"a model file holds only the plain kalaha.torch.Network, and this {type(network).__name__} has {', '.join(own[:3])}. "
            "Play it with kalaha.Agent.from_network, and keep it with torch.save"
        )
    if _has_stale_doubt(network):
        layout = _layout(network.game, network.shape._replace(doubt=False))
    weights = torch.cat([state[name].flatten() for name, _ in layout.tensors()])
    return layout.file_of(weights.float().cpu().numpy(), int(network.games), network._read_from_halves)


def _departures(network: Network) -> list[str]:
    """What it has that the plain Network has not."""
    others = set(network.state_dict()) - {name for name, _ in _layout(network.game, network.shape).tensors()}
    own = [f"its own {name}" for name in ("forward", "with_doubt", "policy") if _is_replaced(network, name)]
    own += [f"the tensor {name!r}" for name in sorted(others)]
    return own or ([] if _computes_as_plain(network) else ["a hook that changes its outputs"])


def _is_plain(module: nn.Module) -> bool:
    return isinstance(module, Network) and not _departures(module)


def _forward_of(module: nn.Module) -> Callable[..., Any]:
    """What a search is to call: our network's `with_doubt`, unless that would pass by what the user has changed."""
    if not isinstance(module, Network) or not module.shape.doubt:
        return module
    is_changed = _is_replaced(module, "forward") or not _computes_as_plain(module)
    return module if is_changed or _has_stale_doubt(module) else module.with_doubt


def _is_replaced(network: Network, method: str) -> bool:
    return getattr(getattr(network, method), "__func__", None) is not getattr(Network, method)


def _computes_as_plain(network: Network) -> bool:
    env, positions = VectorEnv(network.game, 4), []
    for _ in range(16):
        positions.append(env.positions)
        env.step(env.random_actions())
    batch = np.concatenate(positions)
    with torch.no_grad():
        pairs = zip(network(batch), network.forward(batch), strict=False)
        return all(torch.allclose(called, plain, atol=1e-3, equal_nan=True) for called, plain in pairs)
