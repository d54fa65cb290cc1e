"""Stable-Baselines3's PPO against a fixed opponent: `./run python examples/stable_baselines.py [STEPS]`.

It knows nothing of masks, so it must also learn that an empty pit loses the game.
"""

import sys

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import kalaha


def make_env() -> gymnasium.Env[NDArray[np.uint8], int]:
    env = gymnasium.make("kalaha:Kalaha-v0", opponent="minimax:2", seat="random", opening=4, reward="margin")
    return gymnasium.wrappers.TransformReward(env, lambda stones: float(stones) / 10)


torch.set_num_threads(1)  # The network is too small to share out.
model = PPO("MlpPolicy", make_vec_env(make_env, 16, seed=1), n_steps=128, batch_size=256, learning_rate=2e-3, seed=1)


def policy(positions: NDArray[np.uint8]) -> torch.Tensor:
    """The likeliest of the legal actions."""
    observations, _ = model.policy.obs_to_tensor(positions)
    pits = torch.arange(6, device=model.device)
    scores = model.policy.get_distribution(observations).log_prob(pits[:, None]).T
    return scores.masked_fill(torch.as_tensor(positions[:, :6] == 0, device=model.device), -torch.inf).argmax(dim=1)


print(f"Before: blunders {kalaha.blunders(policy).blunder_rate:.1%}")
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
print(f"After: blunders {kalaha.blunders(policy).blunder_rate:.1%}")
print(f"It scores {kalaha.match(policy, 'minimax:2').score:.0%} against minimax:2.")
