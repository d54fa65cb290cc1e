"""The rules: a game, its positions and its moves."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import one_action, whole_numbers

TURN: Final[int] = _core.TURN
"""After the move it is the opponent's turn."""
AGAIN: Final[int] = _core.AGAIN
"""The same player moves again."""
OVER: Final[int] = _core.OVER
"""The move ended the game."""


class Outcome(NamedTuple):
    """What a move leads to. For many moves, each field has a row for each."""

    position: NDArray[np.uint8]
    """Seen by the player who moves next; if the game is over, by the mover."""
    gain: Any
    """The change in the mover's lead in the stores, leftovers included."""
    following: Any
    """TURN, AGAIN or OVER."""


@dataclass(frozen=True)
class Game:
    """Rules and a board. Wherever a position is taken, its notation will do too, as in "4,4,4,4,4,4,0,4,4,4,4,4,4,0"."""

    rules: str = "kalaha"
    """"kalaha", "kalah", "kalah-empty-capture", "avalanche", or switches such as "capture=both,relay=own"."""
    pits: int = 6
    """A side, 1 to 7."""
    stones: int = 4
    """In each pit at the start, 1 to 12."""

    def __post_init__(self) -> None:
        fields = _core.Game(str(self.rules), str(self.pits), str(self.stones)).fields()
        for name, value in zip(("rules", "pits", "stones"), fields, strict=True):
            object.__setattr__(self, name, value)

    @property
    def start(self) -> NDArray[np.uint8]:
        """The position at the start."""
        return native(self).start()

    def position(self, position: ArrayLike) -> NDArray[np.uint8]:
        """Checks a position, and gives it as an array. If a side is empty, the leftovers go to their store."""
        return native(self).check(numbers_of(self, position))

    def legal(self, positions: ArrayLike) -> NDArray[np.bool_]:
        """Whether each pit can be played: [pits] for a position, and [n, pits] for n."""
        rows, shape = rows_of(self, positions)
        return native(self).legal(rows).reshape(*shape, self.pits)

    def is_over(self, position: ArrayLike) -> bool:
        """Whether a side has no stones left."""
        return not self.legal(numbers_of(self, position)).any()

    def play(self, position: ArrayLike, action: ArrayLike) -> Outcome:
        """Plays one sowing in a position, or one in each of many. An illegal action raises ValueError."""
        rows, shape = rows_of(self, position)
        if not shape:
            after, gain, following = native(self).play(rows, np.array([one_action(action)], np.int64))
            return Outcome(after[0], int(gain[0]), int(following[0]))
        actions = whole_numbers(action, "actions")
        if actions.shape != shape:
            raise ValueError(f"actions: expected one action for each position, of shape {shape}, got {actions.shape}")
        after, gain, following = native(self).play(rows, actions.reshape(-1))
        return Outcome(after.reshape(*shape, rows.shape[1]), gain.reshape(shape), following.reshape(shape))

    def draw(self, position: ArrayLike, near: str = "to move", far: str = "opponent") -> str:
        """The board as text, with the mover at the bottom. It numbers the pits from 1, as the command line does."""
        return native(self).draw(numbers_of(self, position), near, far)


def native(game: Game) -> _core.Game:
    if isinstance(game, Game):
        return _native(game)
    raise ValueError(f"game: expected a kalaha.Game, got {game!r}")


def native_or_none(game: Game | None) -> _core.Game | None:
    return None if game is None else native(game)


def game_of(game: _core.Game) -> Game:
    return Game(*game.fields())


def given_game(game: Game | None, fields: dict[str, Any] | None = None) -> Game | None:
    """`game`, checked; or one from its `fields`, as a config file would give them; or None."""
    if game is not None and fields:
        raise ValueError(f"give either game or {', '.join(fields)}")
    return Game(**fields) if fields else None if game is None else game_of(native(game))


@cache
def _native(game: Game) -> _core.Game:
    return _core.Game(game.rules, str(game.pits), str(game.stones))


def rows_of(game: Game, positions: ArrayLike) -> tuple[NDArray[np.int64], tuple[int, ...]]:
    """The positions as rows, and the shape that they came in: () for a single one."""
    if isinstance(positions, str):
        positions = native(game).parse(positions)
    elif isinstance(positions, list | tuple) and any(isinstance(each, str) and "," in each for each in positions):
        positions = [game.position(each) for each in positions]
    array = whole_numbers(positions, "positions")
    if array.shape == (0,):
        array = array.reshape(0, 2 * game.pits + 2)
    if array.ndim == 0:
        raise ValueError(f"a position has {2 * game.pits + 2} numbers, and this is just {array}")
    return array.reshape(math.prod(array.shape[:-1]), array.shape[-1]), array.shape[:-1]


def numbers_of(game: Game, position: ArrayLike) -> NDArray[np.int64]:
    rows, shape = rows_of(game, position)
    if shape:
        raise ValueError(f"expected one position, got an array of shape {(*shape, rows.shape[1])}")
    return rows.reshape(-1)
