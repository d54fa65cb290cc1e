"""The library's agents as policies."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._game import (
    Game,
    game_of,
    given_game,
    native,
    native_or_none,
    numbers_of,
    rows_of,
)
from ._identity import check_not_misjudged, owner_of
from ._lock import ProcessLock
from ._network import AnyNetwork, Callback, own_settings
from ._results import Analysis, from_json

Policy: TypeAlias = Callable[[NDArray[np.uint8]], ArrayLike]
"""From positions of shape [n, 2 * pits + 2], none of them over, to n actions. n varies from call to call."""
Player: TypeAlias = Policy | str | os.PathLike[str]
"""A policy, or an agent's name as the command line has it."""


class Found(NamedTuple):
    """What a search has found, with a row for each position."""

    actions: NDArray[np.int64]
    """[n]: those that the agent plays."""
    policy: NDArray[np.float32]
    """[n, pits]: what self-play would have the network learn."""
    values: NDArray[np.float32]
    """[n], of the network's kind: the mover's lead in the stones still to be won, or an outcome from -1 to 1."""
    visits: NDArray[np.int64]
    """[n, pits]: the simulations that began with each move."""


class Agent:
    """Any agent of the command line, such as "pretrained:64", "minimax:6" or "runs/a:time=10ms", as a policy.

    With no `game` it plays that of its model file, or else the default one. `seed` decides its random moves. `threads`
    and `memory` are for building an endgame table; it thinks on the thread that calls it, without the GIL.

    It reads its model once. A copy or a pickle has those weights, and goes on from the same random state.
    """

    _callback: tuple[Callback, str] | None = None
    """A user's network, and the kind of its values."""

    def __init__(
        self,
        name: str | os.PathLike[str],
        game: Game | None = None,
        *,
        seed: int = 1,
        threads: int | None = None,
        memory: str | None = None,
    ) -> None:
        self._make_ready(name_or_path(name, "agent"), None, game, seed, threads, memory)

    @classmethod
    def from_bytes(
        cls,
        model: bytes,
        keys: str = "",
        game: Game | None = None,
        *,
        seed: int = 1,
        threads: int | None = None,
        memory: str | None = None,
    ) -> "Agent":
        """From the bytes of a model file. `keys` is what would follow its name and a colon, such as "sims=256"."""
        agent = cls.__new__(cls)
        agent._make_ready(str(keys), bytes(model), game, seed, threads, memory)
        return agent

    @classmethod
    def from_network(
        cls,
        network: AnyNetwork,
        keys: str = "",
        game: Game | None = None,
        *,
        value: str | None = None,
        seed: int = 1,
        threads: int | None = None,
        memory: str | None = None,
    ) -> "Agent":
        """Gives your network a search. It always plays with the network's present weights.

        Args:
            network: From uint8 positions [n, 2 * pits + 2] to logits [n, pits] and values [n]. A PyTorch module gets a tensor
                on its device, in eval mode, and any other function a NumPy array. The logits of illegal moves are ignored.
            keys: An agent's, such as "sims=64,search=puct".
            game: Left out, the network's own, or else the default one.
            value: "margin" if a value is the mover's lead in the stones still to be won, or "outcome" if it runs from -1 for
                a loss to 1 for a win. Left out, the network's own kind, or else "margin".
        """
        own, owner = own_settings(network), owner_of(network)
        played = given_game(game) or (owner.game if owner is not None else Game())
        if owner is not None and (owner.game.rules, owner.game.pits) != (played.rules, played.pits):
            raise ValueError(f"the network is for another game: it has {owner.game}, and here the game is {played}")
        kind = value or own.get("network.value", "margin")
        if kind != own.get("network.value", kind):
            raise ValueError(f"value: {kind} was asked for, but the network has {own['network.value']}")
        agent = cls.__new__(cls)
        agent._callback = (Callback(network, played), str(kind))
        agent._make_ready(str(keys), None, played, seed, threads, memory)
        return agent

    def _make_ready(
        self,
        text: str | bytes,
        model: bytes | None,
        game: Game | None,
        seed: int,
        threads: int | None,
        memory: str | None,
        label: str = "",
        folder: os.PathLike[str] | None = None,
        random: int | None = None,
    ) -> None:
        if self._callback is None:
            entrant = _core.Entrant.unpack(os.fsencode(text), model, label, folder)
        else:
            network, kind = self._callback
            entrant = _core.Entrant.network(network.name, network, os.fsdecode(text), native(game or Game()), kind, network.has_doubt)
            if (owner := owner_of(network.network)) is not None:
                entrant = entrant.of_game(native(owner.game), True, "1", getattr(owner, "_trained_stones", []))
        self._native = _core.Agent(entrant, native_or_none(game), str(seed), limits(threads, memory))
        if random is not None:
            self._native.random = random
        self._entrant = entrant.of_game(self._native.game(), game is not None, str(seed), [])
        self._lock = ProcessLock()
        self._options = (game, seed, threads, memory)
        self.game = game_of(self._native.game())

    def __getstate__(self) -> tuple[Any, ...]:
        text, model, label, folder = self._entrant.pack()
        others = {name: value for name, value in vars(self).items() if name not in ("_native", "_entrant")}
        return text, model, *self._options, label, folder, self._native.random, others

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._callback = dict(*state[9:]).get("_callback")
        self._make_ready(*state[:9])
        vars(self).update(*state[9:])  # Those of a subclass.

    def __repr__(self) -> str:
        return f"Agent({self._entrant.label()!r}, {self.game})"

    def __call__(self, positions: ArrayLike) -> NDArray[np.int64]:
        """An action for each position; for a single position, a single one."""
        check_not_misjudged(self.game)
        rows, shape = rows_of(self.game, positions)
        with self._lock:
            return self._native.choose(rows).reshape(shape)[()]

    def search(self, positions: ArrayLike) -> Found:
        """What its search finds in each position. Only a network has one."""
        check_not_misjudged(self.game)
        rows, shape = rows_of(self.game, positions)
        with self._lock:
            return Found(*(part.reshape((*shape, *part.shape[1:]))[()] for part in self._native.search(rows)))

    def analyze(self, position: ArrayLike) -> Analysis:
        """Its view of a position and of each move, as `kalaha analyze` gives it."""
        check_not_misjudged(self.game)
        with self._lock:
            return from_json(Analysis, self._native.analyze(numbers_of(self.game, position)))


def name_or_path(name: object, role: str) -> str:
    if isinstance(name, str | os.PathLike):
        return os.fsdecode(name)
    raise ValueError(f"{role}: expected a name or a path, got {name!r}")


def limits(threads: int | None, memory: str | None) -> _core.Limits:
    return _core.Limits("auto" if threads is None else str(threads), None if memory is None else str(memory))
