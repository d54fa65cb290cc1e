"""How good a player is: against exact values, against another player, and against every opponent there is.

A policy is called in batches, on the caller's thread, and its exceptions reach the caller. With no `game`, it is that of
an Agent or a file that is named, or else the default one. `threads` defaults to all, and `memory`, the budget for exact
play, to "1536MB".
"""

import os
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._agent import Agent, Entrant, Player, checked, game_among, limits
from ._game import Game, native, numbers_of, rows_of
from ._results import Blunders, Certificate, Match, Solution, from_json


def blunders(
    policy: Player,
    game: Game | None = None,
    *,
    suite: str | os.PathLike[str] = "reference",
    seed: int = 1,
    threads: int | None = None,
    memory: str | None = None,
) -> Blunders:
    """Asks for a move in each solved position of a suite, as `kalaha eval --suite` does.

    An illegal action counts as the worst move, with a warning.
    """
    entrant = Entrant(policy)
    text = _core.blunders(entrant.native, game_among(game, entrant), suite, str(seed), limits(threads, memory))
    return from_json(Blunders, text)


def match(
    policy: Player,
    opponent: Player,
    game: Game | None = None,
    games: int = 200,
    *,
    openings: str | os.PathLike[str] = "random:4",
    seed: int = 1,
    threads: int | None = None,
    memory: str | None = None,
) -> Match:
    """Plays each opening from both seats, as `kalaha eval --against` does.

    `openings` is "random:N", "balanced", "start", or a file of positions. An illegal action forfeits its game, with a
    warning.
    """
    ours, theirs = Entrant(policy), Entrant(opponent)
    chosen = game_among(game, ours, theirs)
    text = _core.match(ours.native, theirs.native, chosen, str(games), openings, str(seed), limits(threads, memory))
    return from_json(Match, text)


def certify(
    policy: Player,
    game: Game | None = None,
    seat: str = "first",
    *,
    time: str | float | None = "10m",
    threads: int | None = None,
    memory: str | None = None,
) -> Certificate:
    """Follows the policy's move against every reply, as `kalaha certify` does, from the seat "first" or "second".

    The action must be legal, and a function of the position. Some positions are given twice, and a second answer that
    differs raises ValueError. `time` is seconds, or text such as "10m", or None for no limit.
    """
    entrant = Entrant(policy)
    limit = "none" if time is None else str(time)
    text = _core.certify(entrant.native, game_among(game, entrant), str(seat), limit, limits(threads, memory))
    return from_json(Certificate, text)


def solve(
    position: ArrayLike | None = None,
    game: Game | None = None,
    *,
    policy: Player | None = None,
    best_only: bool = False,
    table: int | None = None,
    threads: int | None = None,
    memory: str | None = None,
) -> Solution:
    """The exact value of a position (or the start) and of each move, as `kalaha solve` gives them.

    With a `policy`, the solution also has the move that it `played`. `best_only` skips the values of all moves but a
    best one, and `table` is the size of the endgame table in stones.
    """
    game = _game_of(policy, game)
    row = numbers_of(game, game.start if position is None else position)
    return _solve(row[None], game, policy, best_only, table, limits(threads, memory))[0]


def solve_many(
    positions: ArrayLike,
    game: Game | None = None,
    *,
    policy: Player | None = None,
    best_only: bool = False,
    table: int | None = None,
    threads: int | None = None,
    memory: str | None = None,
) -> list[Solution]:
    """`solve` for each row of `positions`. They share one solver, and a `policy` is asked once for all."""
    game = _game_of(policy, game)
    return _solve(rows_of(game, positions)[0], game, policy, best_only, table, limits(threads, memory))


def _game_of(policy: Player | None, game: Game | None) -> Game:
    return game or (policy.game if isinstance(policy, Agent) else Game())


def _solve(
    rows: NDArray[np.int64], game: Game, policy: Player | None, best_only: bool, table: int | None, budget: _core.Limits
) -> list[Solution]:
    if policy is not None and best_only:
        raise ValueError("best_only would leave out the value of the policy's move")
    actions = {} if policy is None else _actions_by_row(policy, game, rows)
    text = _core.solve(native(game), rows, bool(best_only), None if table is None else str(table), budget)
    solutions = from_json(list[Solution], text)
    for row, action in actions.items():
        solutions[row] = replace(solutions[row], played=next(m for m in solutions[row].moves if m.action == action))
    return solutions


def _actions_by_row(policy: Player, game: Game, rows: NDArray[np.int64]) -> dict[int, int]:
    """For the rows that are not over. An illegal action raises ValueError, before anything is solved."""
    open_rows = np.flatnonzero(game.legal(rows).any(axis=1))
    if not open_rows.size:
        return {}
    actions = checked(policy if callable(policy) else Agent(policy, game))(rows[open_rows].astype(np.uint8))
    for row, action in zip(open_rows, actions, strict=True):
        game.play(rows[row], action)
    return dict(zip(open_rows.tolist(), actions.tolist(), strict=True))
