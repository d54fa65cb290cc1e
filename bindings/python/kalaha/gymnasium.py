"""Kalaha against an opponent, for Gymnasium: `gymnasium.make("kalaha:Kalaha-v0")`, and `gymnasium.make_vec`."""

import threading
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._agent import Entrant, Player, limits
from ._arrays import one_action, one_each
from ._game import Game, game_of, given_game, native_or_none

__all__ = ["KalahaEnv", "KalahaVectorEnv"]

_Positions = NDArray[np.uint8]
_Info = dict[str, Any]


class _State(NamedTuple):
    positions: _Positions
    gain: NDArray[np.int64]
    lead: NDArray[np.int64]
    seat: NDArray[np.int64]
    over: NDArray[np.bool_]
    forfeited: NDArray[np.bool_]


class _Games:
    """What the two forms share: the library's games, in Gymnasium's terms, with a row for each."""

    def __init__(self, size: int, opponent: Player, game: Game | None, seat: str, opening: int, reward: str) -> None:
        if reward not in ("result", "margin"):
            raise ValueError(f"reward: expected result or margin, got {reward!r}")
        self._opponent = Entrant(opponent)
        chosen = native_or_none(game)
        self._native = _core.Sparring(self._opponent.native, chosen, str(size), str(seat), str(opening), limits(None, None))
        self._lock = threading.Lock()
        self._reward = reward
        self._state: _State | None = None
        self.game = game_of(self._native.game())

    @property
    def state(self) -> _State:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._state

    def position_space(self) -> Box:
        return Box(0, 2 * self.game.pits * self.game.stones, (2 * self.game.pits + 2,), np.uint8)

    def restart(self, which: ArrayLike, dice: np.random.Generator) -> None:
        with self._lock:
            self._state = _State(*self._native.restart(np.flatnonzero(which), int(dice.integers(2**63))))

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """The rewards, and which games ended now."""
        was_open = ~self.state.over
        with self._lock:
            state = self._state = _State(*self._native.step(actions))
        ended = state.over & was_open
        rewards = state.gain if self._reward == "margin" else np.sign(state.lead) * ended
        return rewards.astype(np.float64), ended

    def masks(self) -> NDArray[np.bool_]:
        return self.state.positions[:, : self.game.pits] > 0

    def info(self) -> _Info:
        return {
            "action_mask": self.masks().astype(np.int8),
            "seat": self.state.seat,
            "illegal_action": self.state.forfeited,
        }

    def pictures(self, render_mode: str, known: list[str]) -> tuple[str, ...]:
        # Only refused here, since Stable-Baselines3 asks every environment for "rgb_array", whether it renders or not.
        if render_mode not in known:
            raise ValueError(f"render_mode: expected {' or '.join(known)}, got {render_mode!r}")
        return tuple(self.game.draw(position, "learner") for position in self.state.positions)


class KalahaEnv(gymnasium.Env[_Positions, int], EzPickle):
    """One game. A step is one sowing, and then the opponent's whole turn, unless the learner moves again.

    The observation is the position as the learner sees it. `info["action_mask"]` and `action_masks()` tell the pits
    that hold stones. Playing an empty one ends the game as a loss by every stone, with `info["illegal_action"]`.

    Args:
        opponent: An agent's name, an Agent, or any policy.
        game: The default is that of the opponent's model file, or else `kalaha.Game()`.
        seat: The learner's: "first", "second" or "random".
        opening: So many random moves are made, by either player, before the game is theirs.
        reward: "result" is 1, 0 or -1 at the end. "margin" is each step's gain in lead, and sums to the final margin.
        render_mode: "ansi" for the board as text, or "human" to have it printed.
        fields: `rules`, `pits` and `stones`, in place of a game.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponent: Player = "minimax:4",
        game: Game | None = None,
        seat: str = "first",
        opening: int = 0,
        reward: str = "result",
        render_mode: str | None = None,
        **fields: Any,
    ) -> None:
        EzPickle.__init__(self, opponent, game, seat, opening, reward, render_mode, **fields)
        self._games = _Games(1, opponent, given_game(game, fields), seat, opening, reward)
        self.game = self._games.game
        self.render_mode = render_mode
        self.observation_space = self._games.position_space()
        self.action_space = Discrete(self.game.pits)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Positions, _Info]:
        super().reset(seed=seed)
        self._games.restart([True], self.np_random)
        return self._observe()

    def step(self, action: int) -> tuple[_Positions, float, bool, bool, _Info]:
        if self._games.state.over[0]:
            raise gymnasium.error.ResetNeeded("the game is over; call reset")
        rewards, ended = self._games.step(np.array([one_action(action)]))
        position, info = self._observe()
        return position, float(rewards[0]), bool(ended[0]), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each pit can be played, under the name that maskable algorithms look for."""
        return self._games.masks().reshape(-1)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        (picture,) = self._games.pictures(self.render_mode, self.metadata["render_modes"])
        return picture if self.render_mode == "ansi" else print(picture)

    def _observe(self) -> tuple[_Positions, _Info]:
        if self.render_mode == "human":
            self.render()
        info = {key: rows[0] if rows.ndim > 1 else rows.item() for key, rows in self._games.info().items()}
        return self._games.state.positions[0].copy(), info


class KalahaVectorEnv(VectorEnv[_Positions, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` games of KalahaEnv in one call, in which the opponent too moves in batches.

    With the `autoreset_mode` NEXT_STEP, a finished game shows its last position, whose mask is empty, and the next step
    ignores its action and starts it again. With SAME_STEP it starts again at once, and `info["final_obs"]` and
    `info["final_info"]` have a row for each game, which counts where that game ended. With DISABLED, it waits for
    `reset(options={"reset_mask": terminations})`.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        opponent: Player = "minimax:4",
        game: Game | None = None,
        seat: str = "first",
        opening: int = 0,
        reward: str = "result",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **fields: Any,
    ) -> None:
        self._games = _Games(num_envs, opponent, given_game(game, fields), seat, opening, reward)
        self.game = self._games.game
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space = self._games.position_space()
        self.single_action_space = Discrete(self.game.pits)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Positions, _Info]:
        super().reset(seed=seed)
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if which.shape != (self.num_envs,):
            raise ValueError(f"reset_mask: expected the shape ({self.num_envs},), got {which.shape}")
        self._games.restart(which, self.np_random)
        return self._games.state.positions.copy(), self._info(np.ones(self.num_envs, bool))

    def step(self, actions: ArrayLike) -> tuple[_Positions, NDArray[Any], NDArray[Any], NDArray[Any], _Info]:
        mode, were_over = self.metadata["autoreset_mode"], self._games.state.over
        rewards, ended = self._games.step(one_each(actions, self.num_envs, "actions"))
        final = {}
        if mode == AutoresetMode.SAME_STEP and ended.any():
            final = _marked({"final_obs": self._games.state.positions, "final_info": self._info(ended)}, ended)
            self._games.restart(ended, self.np_random)
        elif mode == AutoresetMode.NEXT_STEP and were_over.any():
            self._games.restart(were_over, self.np_random)
        info = self._info(np.ones(self.num_envs, bool)) | final
        return self._games.state.positions.copy(), rewards, ended, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> NDArray[np.bool_]:
        """[num_envs, pits]: whether each pit can be played."""
        return self._games.masks()

    def render(self) -> Any:
        return self._games.pictures(self.render_mode, self.metadata["render_modes"]) if self.render_mode else None

    def _info(self, valid: NDArray[np.bool_]) -> _Info:
        return _marked(self._games.info(), valid)


def _marked(info: _Info, valid: NDArray[np.bool_]) -> _Info:
    """In a vector environment's info, `_key` tells which rows of `key` count."""
    return info | {f"_{key}": valid.copy() for key in info}
