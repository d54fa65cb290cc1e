"""Many games of self-play, stepped at once."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import one_each
from ._game import Game, native, rows_of


class VectorEnv:
    """`size` games in which the caller moves for both players. Each is seen by its player to move.

    Every array that it gives is new, and the caller's to keep or change. `seed` decides `random_actions`.
    """

    def __init__(self, game: Game, size: int, *, seed: int = 1) -> None:
        self._native = _core.VectorEnv(native(game), str(size), str(seed))
        self._copied_margins: NDArray[np.int16] | None = None  # The library has none until it has made a step.
        self.game = game

    def __getstate__(self) -> tuple[Any, ...]:
        return self.game, self.positions, self.margins, self._native.random

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        game, positions, margins, random = state
        VectorEnv.__init__(self, game, len(positions))
        self.reset(positions)
        self._copied_margins, self._native.random = margins, random

    def __len__(self) -> int:
        return len(self._native)

    def __repr__(self) -> str:
        return f"VectorEnv({self.game}, {len(self)})"

    @property
    def positions(self) -> NDArray[np.uint8]:
        """[size, 2 * pits + 2]."""
        return self._native.positions()

    @property
    def legal(self) -> NDArray[np.bool_]:
        """[size, pits]: whether each pit can be played. Every game has at least one."""
        return self._native.legal()

    @property
    def margins(self) -> NDArray[np.int16]:
        """[size]: the mover's lead after the latest step. Where that gave OVER, it is the final margin."""
        return self._native.margins() if self._copied_margins is None else self._copied_margins.copy()

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.int16], NDArray[np.uint8]]:
        """Plays an action in each game, and starts those again that end.

        Returns each mover's gain in lead, and what follows: TURN, AGAIN or OVER. If an action is illegal, it raises
        ValueError, and no game has moved.
        """
        if isinstance(actions, np.ndarray) and actions.dtype == np.uint8 and actions.shape == (len(self),):
            results = self._native.step_bytes(actions)
        else:
            results = self._native.step(one_each(actions, len(self), "actions"))
        self._copied_margins = None
        return results

    def random_actions(self) -> NDArray[np.uint8]:
        """[size]: a uniformly random legal action for each game."""
        return self._native.random_actions()

    def reset(self, positions: ArrayLike | None = None) -> None:
        """Puts all games at the start, or in one position, or each in its own. None of those may be over."""
        rows, shape = rows_of(self.game, self.game.start if positions is None else positions)
        self._native.set_positions(rows if shape else np.repeat(rows, len(self), axis=0))
