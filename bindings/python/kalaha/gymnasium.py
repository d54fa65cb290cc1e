"""Kalaha against an opponent, for Gymnasium: `gymnasium.make("kalaha:Kalaha-v0")`, and `gymnasium.make_vec`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._agent import Player, limits
from ._arrays import one_action, one_each
from ._entrant import Entrant
from ._game import Game, game_of, given_game, native_or_none
from ._lock import ProcessLock

try:
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError(
        f"kalaha needs Gymnasium 1.1 or later, and this is {gymnasium.__version__}: pip install 'gymnasium>=1.1'"
    ) from error

__all__ = ["KalahaEnv", "KalahaVectorEnv"]

# Not uint8: wrappers and buffers keep the space's type, and would round what they have scaled.
_Positions = NDArray[np.float32]
_Info = dict[str, Any]


class _State(NamedTuple):
    positions: NDArray[np.uint8]
    gain: NDArray[np.int64]
    lead: NDArray[np.int64]
    seat: NDArray[np.int64]
    over: NDArray[np.bool_]
    forfeited: NDArray[np.bool_]
    cut_off: NDArray[np.bool_]


class _Games:
    """What the two forms share: the library's games, in Gymnasium's terms, with a row for each."""

    def __init__(
        self, size: int, opponent: Player, game: Game | None, seat: str, opening: int, reward: str, most_steps: int | None = None
    ) -> None:
        if reward not in ("result", "margin"):
            raise ValueError(f"reward: expected result or margin, got {reward!r}")
        self._opponent = Entrant(opponent, game)
        self._settings = (str(size), str(seat), str(opening), "" if most_steps in (None, -1) else str(most_steps))
        self._native = self._new_sparring(game)
        self._lock = ProcessLock()
        self._reward = reward
        self._state: _State | None = None
        self.size = int(size)
        self.game = game_of(self._native.game())

    def _new_sparring(self, game: Game | None) -> _core.Sparring:
        return _core.Sparring(self._opponent.native, native_or_none(game), *self._settings, limits(None, None))

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return vars(self) | {"_native": self._native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._native = self._new_sparring(self.game)
        self._native.restore(state["_native"])

    @property
    def state(self) -> _State:
        if self._state is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._state

    def position_space(self) -> Box:
        return Box(0, 2 * self.game.pits * self.game.stones, (2 * self.game.pits + 2,), np.float32)

    def observations(self) -> _Positions:
        return self.state.positions.astype(np.float32)

    def reset(self, which: NDArray[np.bool_], seeds: Sequence[int | None], dice: np.random.Generator) -> None:
        """Each game's seed decides its whole future. One that has never had any gets it from `dice`."""
        given = {place: int(seed) % 2**64 for place, seed in enumerate(seeds) if seed is not None and which[place]}
        with self._lock:
            if self._state is None:
                self._native.seed(np.arange(self.size), dice.integers(2**63, size=self.size, dtype=np.uint64))
            self._native.seed(np.fromiter(given, np.int64), np.fromiter(given.values(), np.uint64))
        self.restart(which)

    def restart(self, which: NDArray[np.bool_]) -> None:
        with self._lock:
            self._state = _State(*self._native.restart(np.flatnonzero(which)))

    def have_ended(self) -> NDArray[np.bool_]:
        return self.state.over | self.state.cut_off

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        """The rewards, which games were over now, and which were cut off now."""
        was_open = ~self.have_ended()
        with self._lock:
            state = self._state = _State(*self._native.step(actions))
        over = state.over & was_open
        rewards = state.gain if self._reward == "margin" else np.sign(state.lead) * over
        return rewards.astype(np.float64), over, state.cut_off & was_open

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


def _check_options(options: _Info | None, *known: str) -> None:
    if unknown := [name for name in options or {} if name not in known]:
        raise ValueError(f"reset: unknown option {unknown[0]!r}; it takes {', '.join(known) or 'none'}")


class KalahaEnv(gymnasium.Env[_Positions, int]):
    """One game. A step is one sowing, and then the opponent's whole turn, unless the learner moves again.

    The observation is the position as the learner sees it, in float32. `info["action_mask"]` and `action_masks()` tell
    the pits that hold stones. Playing an empty one ends the game as a loss by every stone, with `info["illegal_action"]`.

    Args:
        opponent: An agent's name, an Agent, or any policy.
        game: The default is the opponent's, or else `kalaha.Game()`.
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
        self._games = _Games(1, opponent, given_game(game, fields), seat, opening, reward)
        self.game = self._games.game
        self.render_mode = render_mode
        self.observation_space = self._games.position_space()
        self.action_space = Discrete(self.game.pits)

    def reset(self, *, seed: int | None = None, options: _Info | None = None) -> tuple[_Positions, _Info]:
        _check_options(options)
        super().reset(seed=seed)
        self._games.reset(np.ones(1, bool), [seed], self.np_random)
        return self._observe()

    def step(self, action: int) -> tuple[_Positions, float, bool, bool, _Info]:
        if self._games.state.over[0]:
            raise gymnasium.error.ResetNeeded("the game is over; call reset")
        rewards, ended, _ = self._games.step(np.array([one_action(action)]))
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
        return self._games.observations()[0], info


class KalahaVectorEnv(VectorEnv[_Positions, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` games of KalahaEnv in one call, in which the opponent too moves in batches.

    With the `autoreset_mode` NEXT_STEP, a finished game shows its last position, whose mask is empty, and the next step
    ignores its action and starts it again. With SAME_STEP it starts again at once, and `info["final_obs"]` and
    `info["final_info"]` have a row for each game, which counts where that game ended. With DISABLED, it waits for
    `reset(options={"reset_mask": terminations})`. A game is truncated after `max_episode_steps`.

    With `reset(seed=s)`, game i plays as a KalahaEnv does with the seed s + i. A list gives each its own.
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
        max_episode_steps: int | None = None,
        **fields: Any,
    ) -> None:
        self._games = _Games(num_envs, opponent, given_game(game, fields), seat, opening, reward, max_episode_steps)
        self.game = self._games.game
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space = self._games.position_space()
        self.single_action_space = Discrete(self.game.pits)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None) -> tuple[_Positions, _Info]:
        _check_options(options, "reset_mask")
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if which.shape != (self.num_envs,):
            raise ValueError(f"reset_mask: expected the shape ({self.num_envs},), got {which.shape}")
        if seed is None or isinstance(seed, int):
            super().reset(seed=seed)
            seed = [None] * self.num_envs if seed is None else range(seed, seed + self.num_envs)
        elif np.shape(np.array(seed, object)) != (self.num_envs,) or not all(map(_is_seed, seed)):
            raise ValueError(f"seed: expected a whole number from 0 up, or a list of {self.num_envs} of them, got {seed!r}")
        self._games.reset(which, seed, self.np_random)
        return self._games.observations(), self._info(np.ones(self.num_envs, bool))

    def step(self, actions: ArrayLike) -> tuple[_Positions, NDArray[Any], NDArray[Any], NDArray[Any], _Info]:
        mode, had_ended = self.metadata["autoreset_mode"], self._games.have_ended()
        rewards, terminated, truncated = self._games.step(one_each(actions, self.num_envs, "actions"))
        ended, final = terminated | truncated, {}
        if mode == AutoresetMode.SAME_STEP and ended.any():
            final = _marked({"final_obs": self._games.observations(), "final_info": self._info(ended)}, ended)
            self._games.restart(ended)
        elif mode == AutoresetMode.NEXT_STEP and had_ended.any():
            self._games.restart(had_ended)
        info = self._info(np.ones(self.num_envs, bool)) | final
        return self._games.observations(), rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """[num_envs, pits]: whether each pit can be played."""
        return self._games.masks()

    def render(self) -> Any:
        return self._games.pictures(self.render_mode, self.metadata["render_modes"]) if self.render_mode else None

    def _info(self, valid: NDArray[np.bool_]) -> _Info:
        return _marked(self._games.info(), valid)


def _is_seed(seed: object) -> bool:
    return seed is None or (isinstance(seed, int | np.integer) and int(seed) >= 0)


def _marked(info: _Info, valid: NDArray[np.bool_]) -> _Info:
    """In a vector environment's info, `_key` tells which rows of `key` count."""
    return info | {f"_{key}": valid.copy() for key in info}
