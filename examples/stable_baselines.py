"""Stable-Baselines3's PPO against a fixed opponent: `./run python examples/stable_baselines.py [STEPS]`.

It knows nothing of masks, so it must also learn that an empty pit loses the game.
"""

import sys

import gymnasium
import numpy as np
import torch
from gymnasium.wrappers import TransformObservation, TransformReward
from numpy.typing import ArrayLike, NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import kalaha


def features(positions: ArrayLike) -> NDArray[np.float32]:
    """Each count as one of 16 flags, since it is exact counts that give captures and extra turns."""
    flags: NDArray[np.float32] = np.eye(16, dtype=np.float32)[np.asarray(positions, int).clip(max=15)]
    return flags.reshape(*flags.shape[:-2], -1)


def make_env() -> gymnasium.Env[NDArray[np.float32], int]:
    env = gymnasium.make("kalaha:Kalaha-v0", opponent="minimax:2", seat="random", opening=4, reward="margin")
    env = TransformReward(env, lambda stones: float(stones) / 10)
    return TransformObservation(env, features, gymnasium.spaces.Box(0, 1, (14 * 16,)))


torch.set_num_threads(1)  # The network is too small to share out.
model = PPO("MlpPolicy", make_vec_env(make_env, 16), 2e-3, n_steps=128, batch_size=256, n_epochs=4, gae_lambda=0.7, seed=1)


def policy(positions: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The likeliest of the legal actions."""
    distribution = model.policy.get_distribution(model.policy.obs_to_tensor(features(positions))[0])
    scores = distribution.log_prob(torch.arange(6, device=model.device)[:, None]).T.numpy(force=True)
    return np.where(positions[:, :6] > 0, scores, -np.inf).argmax(axis=1)


print(f"Before: blunders {kalaha.blunders(policy).blunder_rate:.1%}")
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 500_000)
print(f"After: blunders {kalaha.blunders(policy).blunder_rate:.1%}")
print(f"It scores {kalaha.match(policy, 'minimax:2').score:.0%} against minimax:2.")
