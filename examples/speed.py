"""Steps and simulations a second from Python, on one core: `./run python examples/speed.py [SECONDS]`.

The rules are Kalah's, which are those of OpenSpiel's `mancala`. If `pyspiel` is installed, that is timed too. Where only
the step is timed, the actions are those of random games that were recorded before.
"""

import importlib.util
import random
import sys
import time
from collections.abc import Callable

import gymnasium
import numpy as np
import torch
from torch import Tensor, nn

import kalaha

GAMES = 4096
GAME = kalaha.Game("kalah")
SECONDS = float(sys.argv[1]) if len(sys.argv) > 1 else 2.0


def report(label: str, work: Callable[[], int], prepare: Callable[[], object] = lambda: None) -> None:
    """`work` returns how many steps it made. `prepare` comes before it each time, and is not timed."""
    steps, seconds = 0, 0.0
    while seconds < SECONDS:
        prepare()
        start = time.perf_counter()
        steps += work()
        seconds += time.perf_counter() - start
    print(f"{label:<62}{steps / seconds:>15,.0f}", flush=True)


def time_vector_env() -> None:
    env = kalaha.VectorEnv(GAME, GAMES)
    recorded = []
    for _ in range(200):
        recorded.append(env.random_actions())
        env.step(recorded[-1])
    wide = [actions.astype(np.int64) for actions in recorded]

    def whole_step() -> int:
        env.step(env.random_actions())
        return min(len(env.positions), len(env.legal))

    report("VectorEnv.step, uint8 actions", lambda: sum(len(env.step(each)[0]) for each in recorded), env.reset)
    report("VectorEnv.step, int64 actions", lambda: sum(len(env.step(each)[0]) for each in wide), env.reset)
    report("VectorEnv: random_actions, step, positions and legal", whole_step)


def time_gymnasium() -> None:
    envs = gymnasium.make_vec("kalaha:Kalaha-v0", GAMES, opponent="random", game=GAME, autoreset_mode="SameStep")
    helper = kalaha.Agent("random", GAME)
    positions = envs.reset(seed=1)[0]
    actions = helper(positions)

    def step() -> int:
        positions[:] = envs.step(actions)[0]
        return GAMES

    report("Gymnasium's vector form: step, with a random opponent's reply", step, lambda: np.copyto(actions, helper(positions)))


def time_self_play(recipe: str) -> None:
    """With two layers of 128 in PyTorch."""
    torch.set_num_threads(1)
    layers = nn.Sequential(nn.Linear(14, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 7))

    class Timed(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.layers = layers

        def forward(self, positions: Tensor) -> tuple[Tensor, Tensor]:
            start = time.perf_counter()
            outputs = self.layers(positions.float() / 4)
            logits, values = outputs[:, :6], outputs[:, 6]
            inside.append(time.perf_counter() - start)
            return logits, values

    inside: list[float] = []
    games = kalaha.SelfPlay(Timed(), GAME, recipe)

    def play() -> int:
        before = games.simulations
        games.play(200)
        return games.simulations - before

    start = time.perf_counter()
    report(f"SelfPlay with a PyTorch MLP, {recipe}: simulations", play)
    print(f"  of that time, inside the module: {sum(inside) / (time.perf_counter() - start):.0%}")


def time_open_spiel() -> None:
    import pyspiel

    game = pyspiel.load_game("mancala")

    def whole_game(observe: bool) -> list[int]:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
            if observe:
                state.observation_tensor(0)
        return list(state.history())

    def replay(actions: list[int]) -> int:
        apply = game.new_initial_state().apply_action
        for action in actions:
            apply(action)
        return len(actions)

    recorded = [whole_game(observe=False) for _ in range(1000)]
    report("OpenSpiel: apply_action", lambda: sum(map(replay, recorded)))
    report("OpenSpiel: a random legal action, apply_action and observation", lambda: len(whole_game(observe=True)))


time_vector_env()
time_gymnasium()
for name in ("alphazero", "gumbel", "quick", "td"):
    time_self_play(name)
if importlib.util.find_spec("pyspiel"):
    time_open_spiel()
