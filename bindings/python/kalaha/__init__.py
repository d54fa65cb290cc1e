"""Kalaha for reinforcement learning: self-play training, a vectorised environment, strong agents, and exact measures of any policy.

A position is an array of 2 * pits + 2 numbers, seen by the player to move: that player's pits in sowing order, that
player's store, and then the same for the opponent. An action is a pit, counted from 0. A policy is a function from
uint8 positions of shape [n, 2 * pits + 2] to n actions. Bad input raises ValueError.

`kalaha.gymnasium`, `kalaha.pettingzoo` and `kalaha.torch` need the packages that they are named after, and `train` needs PyTorch.
"""

import importlib
import importlib.util
from types import ModuleType

from . import _core
from ._agent import Agent, Found, Player, Policy
from ._game import AGAIN, OVER, TURN, Game, Outcome
from ._measures import blunders, certify, match, prove, solve, solve_many
from ._results import Analysis, Blunders, Certificate, Match, Proof, Solution
from ._run import Report, Run, report
from ._samples import Samples
from ._self_play import SelfPlay
from ._train import train
from ._vector_env import VectorEnv

__all__ = [
    "AGAIN",
    "OVER",
    "TURN",
    "Agent",
    "Analysis",
    "Blunders",
    "Certificate",
    "Found",
    "Game",
    "Match",
    "Outcome",
    "Player",
    "Policy",
    "Proof",
    "Report",
    "Run",
    "Samples",
    "SelfPlay",
    "Solution",
    "VectorEnv",
    "blunders",
    "certify",
    "match",
    "prove",
    "report",
    "solve",
    "solve_many",
    "train",
]
__version__: str = _core.VERSION


def __getattr__(name: str) -> ModuleType:
    if name in ("gymnasium", "pettingzoo", "torch"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# `gymnasium.make("kalaha:Kalaha-v0")` imports this package, and expects that to register the name.
if importlib.util.find_spec("gymnasium"):
    _gymnasium = importlib.import_module("gymnasium")
    # One that is too old must not keep the rest from being imported. `make` says which is needed.
    _vector = {"vector_entry_point": "kalaha.gymnasium:KalahaVectorEnv"} if hasattr(_gymnasium, "make_vec") else {}
    _gymnasium.register("Kalaha-v0", entry_point="kalaha.gymnasium:KalahaEnv", **_vector)
