"""Results. Their fields are those of the command line's JSON, and so count pits from 1; `action` counts from 0."""

import json
from dataclasses import dataclass, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints


@dataclass(frozen=True)
class Errors:
    """How often, and how badly, a player went wrong. A blunder turns a win into less, or a draw into a loss."""

    positions: int
    blunders: int
    stones_lost: float
    """The mean loss of a move against the best one."""
    blunder_rate: float
    """From 0 to 1. The next two are the ends of its 95% interval."""
    blunder_rate_low: float
    blunder_rate_high: float


@dataclass(frozen=True)
class Phase(Errors):
    """The errors in positions with so many stones in play."""

    fewest_stones: int
    most_stones: int


@dataclass(frozen=True)
class Blunder:
    """A move, with its exact value and that of the best move."""

    position: str
    move: int
    value: int
    best_value: int

    @property
    def action(self) -> int:
        return self.move - 1


@dataclass(frozen=True)
class Blunders(Errors):
    """A player's score on a suite."""

    worst: list[Blunder]
    """The five costliest."""
    phases: list[Phase]


@dataclass(frozen=True)
class Tally:
    games: int
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class Conduct:
    forfeits: int
    """Games lost by an illegal action."""
    seconds_per_move: float | None


@dataclass(frozen=True)
class Match(Tally):
    """A match, as the first of its two players sees it. Intervals are 95%."""

    agent: str
    opponent: str
    score: float
    """From 0 to 1, with half a point for a draw."""
    score_low: float
    score_high: float
    elo: float
    elo_low: float | None
    elo_high: float | None
    bound: bool
    """One side won every game, so `elo` is only a bound, and an end of its interval is None."""
    normalised_elo: float | None
    pairs: list[int]
    """How many pairs of games scored 0, 1/2, 1, 3/2 and 2 points."""
    repeats: int
    """Pairs left out, since they repeated an earlier one."""
    as_first: Tally
    as_second: Tally
    agent_conduct: Conduct
    opponent_conduct: Conduct


@dataclass(frozen=True)
class Certificate:
    """The worst result that any opponent can force on a player."""

    worst: str
    """"win", "draw" or "loss"; "unknown" if the time or the memory ran out."""
    positions: int
    decisions: int
    asked_again: int
    """Positions that a policy was given a second time, to check that it answers alike."""
    line: list[int] | None
    """The pits of a whole game with that result."""
    finished: bool

    @property
    def actions(self) -> list[int] | None:
        """`line`, as actions."""
        return None if self.line is None else [pit - 1 for pit in self.line]


@dataclass(frozen=True)
class Move:
    """A legal move. Values are final margins for the player who makes it."""

    pit: int
    after: str
    next: str
    """"turn", "again" or "over"."""
    value: float | None
    probability: float | None

    @property
    def action(self) -> int:
        return self.pit - 1


@dataclass(frozen=True)
class _Answer:
    position: str
    move: int | None
    """The chosen pit; None if the game is over."""
    game: str
    """Such as "rules=kalah pits=6 stones=4"."""

    @property
    def action(self) -> int | None:
        return None if self.move is None else self.move - 1


@dataclass(frozen=True)
class Solution(_Answer):
    """A position under perfect play."""

    value: int
    """The mover's final margin."""
    moves: list[Move]
    played: Move | None = None
    """The one of `moves` that a policy chose, if there was one."""


@dataclass(frozen=True)
class Proof(_Answer):
    """Whether the mover can reach a margin. If so, `move` is a pit that does; otherwise it is None."""

    at_least: int
    proven: bool | None
    """None if the time ran out."""
    low: int
    high: int
    """What is proven of the mover's final margin."""
    nodes: int
    seconds: float
    """Both count the work before a resume too. The time for the endgame table is left out."""
    finished: bool


@dataclass(frozen=True)
class SearchedMove(Move):
    prior: float | None
    visits: int | None
    outcome: float | None


@dataclass(frozen=True)
class Analysis(_Answer):
    """An agent's view of a position. What it has no view on is None."""

    value: float | None
    moves: list[SearchedMove]
    outcome: float | None
    """From an outcome network: -1 for a loss, up to 1 for a win."""
    value_of: str
    """Whether `value` is that of the chosen "move", or the network's own of the "position"."""
    line: list[int]
    """The pits that it expects to be played."""
    doubt: float | None = None
    """The error that the network expects of its own value of the position, or of its outcome."""


_Result = TypeVar("_Result")
_fields_of = cache(get_type_hints)


def from_json(kind: type[_Result], text: str) -> _Result:
    return cast(_Result, _build(kind, json.loads(text)))


def _build(kind: Any, data: Any) -> Any:
    if get_origin(kind) is list:
        return [_build(get_args(kind)[0], item) for item in data]
    if get_origin(kind) is UnionType and data is not None:
        return _build(get_args(kind)[0], data)
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _build(_fields_of(kind)[name], value) for name, value in data.items()})
    return data
