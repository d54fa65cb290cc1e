"""The library's agents as policies, and Python's policies as the library's players."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import one_each
from ._game import Game, game_of, native_or_none, numbers_of, rows_of
from ._results import Analysis, from_json

Policy: TypeAlias = Callable[[NDArray[np.uint8]], ArrayLike]
"""From positions of shape [n, 2 * pits + 2], none of them over, to n actions. n varies from call to call."""
Player: TypeAlias = Policy | str | os.PathLike[str]
"""A policy, or an agent's name as the command line has it."""


class Agent:
    """Any agent of the command line, such as "pretrained:64", "minimax:6" or "runs/a:time=10ms", as a policy.

    With no `game` it plays that of its model file, or else the default one. `seed` decides its random moves. `threads`
    and `memory` are for building an endgame table; it thinks on the thread that calls it, without the GIL.
    """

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

    def _make_ready(
        self, text: str, model: bytes | None, game: Game | None, seed: int, threads: int | None, memory: str | None
    ) -> None:
        entrant = _core.Entrant.named(text) if model is None else _core.Entrant.model(model, text)
        self._native = _core.Agent(entrant, native_or_none(game), str(seed), limits(threads, memory))
        self._entrant = entrant.of_game(self._native.game())
        self._lock = threading.Lock()
        self.game = game_of(self._native.game())
        self._recipe = (text, model, self.game, seed, threads, memory)

    # A copy is made anew, from the same name and seed.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._recipe

    def __setstate__(self, recipe: tuple[Any, ...]) -> None:
        self._make_ready(*recipe)

    def __repr__(self) -> str:
        return f"Agent({self._entrant.label()!r}, {self.game})"

    def __call__(self, positions: ArrayLike) -> NDArray[np.int64]:
        """An action for each position; for a single position, a single one."""
        rows, shape = rows_of(self.game, positions)
        with self._lock:
            return self._native.choose(rows).reshape(shape)[()]

    def analyze(self, position: ArrayLike) -> Analysis:
        """Its view of a position and of each move, as `kalaha analyze` gives it."""
        with self._lock:
            return from_json(Analysis, self._native.analyze(numbers_of(self.game, position)))


def name_or_path(name: object, role: str) -> str:
    if isinstance(name, str | os.PathLike):
        return os.fsdecode(name)
    raise ValueError(f"{role}: expected a name or a path, got {name!r}")


def limits(threads: int | None, memory: str | None) -> _core.Limits:
    return _core.Limits("auto" if threads is None else str(threads), None if memory is None else str(memory))


def _checked(policy: Policy) -> Callable[[NDArray[np.uint8]], NDArray[np.int64]]:
    def ask(positions: NDArray[np.uint8]) -> NDArray[np.int64]:
        answer = policy(positions)
        if isinstance(answer, tuple) and answer and np.ndim(answer[0]) > 0:
            raise ValueError("the policy's answer: expected only the actions, got a tuple of arrays")
        return one_each(answer, len(positions), "the policy's answer")

    return ask


class Entrant:
    """A player as the library takes it. It must outlive that use, as the library only borrows a policy."""

    def __init__(self, player: Player) -> None:
        if type(player) is Agent:  # A subclass may move otherwise.
            self.native = player._entrant
        elif callable(player):
            self._policy = _checked(player)
            self.native = _core.Entrant.policy(str(getattr(player, "__name__", type(player).__name__)), self._policy)
        elif isinstance(player, str | os.PathLike):
            self.native = _core.Entrant.named(player)
        else:
            raise ValueError(f"expected a policy or the name of an agent, got {player!r}")
