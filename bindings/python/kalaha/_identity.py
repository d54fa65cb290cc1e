"""Which game a policy is for, so that it is never measured by the rules of another."""

from contextvars import ContextVar
from typing import Any

from . import _core
from ._game import Game, game_of

assumed_game: ContextVar[_core.Game | None] = ContextVar("assumed_game", default=None)
"""While a policy is being asked for moves in a game that neither it nor its caller named: that game."""


def owner_of(policy: object) -> Any:
    """The policy, or what it is a method, a `partial` or a decorated form of, if that has a `game`. Otherwise None."""
    for _ in range(20):  # No real chain is as long, and a mock's has no end.
        if policy is None or isinstance(getattr(policy, "game", None), Game):
            return policy
        links = (getattr(policy, name, None) for name in ("__self__", "__wrapped__", "func"))
        policy = next((link for link in links if link is not None), None)
    return None


def check_not_misjudged(own: Game) -> None:
    """For what knows its game, as it is called. A lambda around it hides that game from the measure."""
    if (native := assumed_game.get()) is None:
        return
    assumed = game_of(native)
    if (own.rules, own.pits) != (assumed.rules, assumed.pits) or (own != assumed and assumed == Game()):
        raise ValueError(f"the policy uses a player of {own}, but no game was given, so it is playing {assumed}; give the game")
