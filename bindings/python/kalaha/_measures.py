"""How good a player is: against exact values, against another player, and against every opponent there is.

A policy is called in batches, on the caller's thread, and its exceptions reach the caller. With no `game`, it is that of
the policy, the opponent or a file that is named, or else the default one. `threads` defaults to all, and `memory`, the
budget for exact play, to "1536MB".
"""

import os
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _core
from ._agent import Agent, Player, limits, name_or_path
from ._entrant import Entrant
from ._game import (
    Game,
    game_of,
    given_game,
    native,
    native_or_none,
    numbers_of,
    rows_of,
)
from ._results import Blunders, Certificate, Match, Proof, Solution, from_json

Guide: TypeAlias = Agent | str | os.PathLike[str] | None
"""The network that orders the solver's moves, or "none". Left out, it is the shipped one where that pays."""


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
    entrant = Entrant(policy, game)
    suite = name_or_path(suite, "suite")
    text = _core.blunders(entrant.native, native_or_none(game), suite, str(seed), limits(threads, memory))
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
    ours, theirs = Entrant(policy, game), Entrant(opponent, game)
    chosen, openings = native_or_none(game), name_or_path(openings, "openings")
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
    entrant = Entrant(policy, game)
    limit = "none" if time is None else str(time)
    text = _core.certify(entrant.native, native_or_none(game), str(seat), limit, limits(threads, memory))
    return from_json(Certificate, text)


def solve(
    position: ArrayLike | None = None,
    game: Game | None = None,
    *,
    policy: Player | None = None,
    best_only: bool = False,
    table: int | None = None,
    guide: Guide = None,
    threads: int | None = None,
    memory: str | None = None,
) -> Solution:
    """The exact value of a position (or the start) and of each move, as `kalaha solve` gives them.

    With a `policy`, the solution also has the move that it `played`. `best_only` skips the values of all moves but a
    best one, and `table` is the size of the endgame table in stones. No value depends on the `guide`.
    """
    entrant = None if policy is None else Entrant(policy, game)
    game = _game_for(game, entrant, guide)
    row = numbers_of(game, game.start if position is None else position)
    return _solve_rows([row], game, entrant, best_only, _solver_choice(table, guide), limits(threads, memory))[0]


def solve_many(
    positions: ArrayLike,
    game: Game | None = None,
    *,
    policy: Player | None = None,
    best_only: bool = False,
    table: int | None = None,
    guide: Guide = None,
    threads: int | None = None,
    memory: str | None = None,
) -> list[Solution]:
    """`solve` for each row of `positions`. They share one solver, and a `policy` is asked once for all."""
    entrant = None if policy is None else Entrant(policy, game)
    game = _game_for(game, entrant, guide)
    return _solve_rows(positions, game, entrant, best_only, _solver_choice(table, guide), limits(threads, memory))


def _solve_rows(
    positions: ArrayLike, game: Game, entrant: Entrant | None, best_only: bool, solver: _core.SolverChoice, within: _core.Limits
) -> list[Solution]:
    rows = rows_of(game, positions)[0]
    text = _core.solve(native(game), rows, entrant.native if entrant else None, bool(best_only), solver, within)
    return from_json(list[Solution], text)


def prove(
    position: ArrayLike | None = None,
    game: Game | None = None,
    *,
    at_least: int,
    state: str | os.PathLike[str] | None = None,
    time: str | float | None = None,
    table: int | None = None,
    guide: Guide = None,
    threads: int | None = None,
    memory: str | None = None,
) -> Proof:
    """Whether the mover can reach the final margin `at_least`, as `kalaha solve --at-least` tells it. 1 is a win.

    `time` limits this call, and with a folder as `state` the same call goes on later, also after a kill.
    """
    game = _game_for(game, None, guide)
    row = rows_of(game, [numbers_of(game, game.start if position is None else position)])[0]
    folder = "" if state is None else name_or_path(state, "state")
    limit = "none" if time is None else str(time)
    text = _core.prove(native(game), row, str(at_least), folder, limit, _solver_choice(table, guide), limits(threads, memory))
    return from_json(Proof, text)


def _guide_choice(guide: Guide) -> _core.Guide:
    if isinstance(guide, Agent):
        return _core.Guide.of(guide._entrant)
    return _core.Guide() if guide is None else _core.Guide.named(name_or_path(guide, "guide"))


def _solver_choice(table: int | None, guide: Guide) -> _core.SolverChoice:
    return _core.SolverChoice(None if table is None else str(table), _guide_choice(guide))


def _game_for(game: Game | None, entrant: Entrant | None, guide: Guide) -> Game:
    if named := given_game(game):
        return named
    return game_of(_core.game_for([entrant.native] if entrant else [], _guide_choice(guide)))
