"""What the package's tests share. KALAHA names the program to compare with, and KALAHA_SOURCE the checkout."""

import json
import os
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy as np

import kalaha

SOURCE = Path(os.environ["KALAHA_SOURCE"])
SMALL = kalaha.Game("kalah", 4, 3)


def run_program(*words, text=""):
    command = [os.environ["KALAHA"], *map(str, words)]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=200, check=False)


def program(*words):
    done = run_program(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def flags(game):
    return ("--rules", game.rules, "--pits", game.pits, "--stones", game.stones)


def last_pit(positions):
    """A policy: the legal pit nearest the store."""
    pits = positions.shape[1] // 2 - 1
    return pits - 1 - (positions[:, pits - 1 :: -1] > 0).argmax(axis=1)


def random_positions(game, count):
    env, found = kalaha.VectorEnv(game, count), []
    for _ in range(40):
        env.step(env.random_actions())
        found.append(env.positions)
    return np.stack(found)[np.arange(count) % 40, np.arange(count)]


class Case(unittest.TestCase):
    """In a folder of its own, with an empty cache, and with warnings as errors."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.environ["KALAHA_CACHE"] = str(self.folder / "cache")
        self.enterContext(warnings.catch_warnings())
        for category in (UserWarning, RuntimeWarning):
            warnings.simplefilter("error", category)

    def refuses(self, pattern, function, *arguments, **options):
        with self.assertRaisesRegex(ValueError, pattern):
            function(*arguments, **options)
