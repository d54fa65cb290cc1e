"""Kalaha for two players, for PettingZoo: `kalaha.pettingzoo.env()`."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._game import OVER, TURN, Game, given_game

__all__ = ["env", "raw_env"]


def env(game: Game | None = None, render_mode: str | None = None, **fields: Any) -> AECEnv:
    """`raw_env` in the wrappers of PettingZoo's own board games: an empty pit ends the game, with -1 for its player."""
    checked = wrappers.TerminateIllegalWrapper(raw_env(game, render_mode, **fields), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(checked))


class raw_env(AECEnv):
    """A step is one sowing, so after an extra turn the same player is selected. "player_0" starts.

    A player observes {"observation": the position from its own side, as float32, "action_mask": its pits that can
    be played}. The mask is empty out of turn. The rewards are 1, 0 or -1 at the end. An illegal action raises ValueError.
    `fields` are `rules`, `pits` and `stones`, in place of a game.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "name": "kalaha_v0",
        "render_modes": ["ansi", "human"],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(self, game: Game | None = None, render_mode: str | None = None, **fields: Any) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode: expected ansi, human or None, got {render_mode!r}")
        self.game = given_game(game, fields) or Game()
        self.render_mode = render_mode
        self.possible_agents = ["player_0", "player_1"]
        start, pits = self.game.start, self.game.pits
        self.observation_spaces = {
            agent: Dict(observation=Box(0, start.sum(), start.shape, np.float32), action_mask=Box(0, 1, (pits,), np.int8))
            for agent in self.possible_agents
        }
        self.action_spaces: dict[str, Discrete[np.int64]] = {agent: Discrete(pits) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if unknown := set(options or {}) - {"options"}:  # PettingZoo's own test gives that one.
            raise ValueError(f"reset: unknown option {unknown.pop()!r}; it takes none")
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._position = self.game.start
        self._mover, self._other = self.agents
        self.agent_selection = self._mover
        self._show()

    def observe(self, agent: str) -> dict[str, Any]:
        is_mover = agent == self._mover
        return {
            "observation": np.roll(self._position, 0 if is_mover else self.game.pits + 1).astype(np.float32),
            "action_mask": (self.game.legal(self._position) & is_mover).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._position, _, following = self.game.play(self._position, action)  # type: ignore[arg-type]
        if following == TURN:
            self.agent_selection = self._other
            self._mover, self._other = self._other, self._mover
        elif following == OVER:
            result = np.sign(int(self._position[self.game.pits]) - int(self._position[-1]))
            self.rewards = {self._mover: float(result), self._other: float(-result)}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self._show()

    def render(self) -> str | None:
        picture = self.game.draw(self.observe("player_0")["observation"], *self.possible_agents)
        if self.render_mode == "human":
            print(picture)
        return picture if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing."""

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
