"""Names, Agents and Python's policies as the library's players."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._agent import Agent, Player, Policy
from ._arrays import one_each
from ._game import Game, native
from ._identity import assumed_game, owner_of


class Entrant:
    """A player as the library takes it, with its own game if it has one. `game` is the one that the caller named.

    It must outlive its use, as the library only borrows a policy. A copy of it has the same weights.
    """

    def __init__(self, player: Player, game: Game | None) -> None:
        self._player, self._game = player, game
        if type(player) is Agent:  # A subclass may move otherwise.
            self.native = player._entrant
        elif callable(player):
            owner = owner_of(player)
            self._policy = _checked(player, is_assumed=game is None and owner is None)
            self.native = _core.Entrant.policy(str(getattr(player, "__name__", type(player).__name__)), self._policy)
            if owner is not None:
                self.native = self.native.of_game(native(owner.game), True, "1", getattr(owner, "_trained_stones", []))
        elif isinstance(player, str | os.PathLike):
            self.native = _core.Entrant.unpack(os.fsencode(player))
        else:
            raise ValueError(f"expected a policy or the name of an agent, got {player!r}")

    def __getstate__(self) -> tuple[Any, ...]:
        return self._player, self._game, None if callable(self._player) else self.native.pack()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._player, self._game, packed = state
        if packed is None:
            Entrant.__init__(self, self._player, self._game)
        else:
            self.native = _core.Entrant.unpack(*packed)


def _checked(policy: Policy, is_assumed: bool) -> Callable[[NDArray[np.uint8], _core.Game], NDArray[np.int64]]:
    def ask(positions: NDArray[np.uint8], game: _core.Game) -> NDArray[np.int64]:
        outer = assumed_game.set(game if is_assumed else None)
        try:
            answer = policy(positions)
        finally:
            assumed_game.reset(outer)
        if isinstance(answer, tuple) and answer and np.ndim(answer[0]) > 0:
            raise ValueError("the policy's answer: expected only the actions, got a tuple of arrays")
        return one_each(answer, len(positions), "the policy's answer")

    return ask
