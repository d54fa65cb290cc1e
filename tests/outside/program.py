"""What the tests against outside programs share. KALAHA names the program under test."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KALAHA = os.environ["KALAHA"]


def examples(page, language):
    """The code blocks of one language on a page of the manual."""
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE)


class InFolder(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.environment = {**os.environ, "KALAHA_CACHE": str(cls.folder / "cache")}

    @classmethod
    def attempt(cls, *command, text=""):
        options = {"cwd": cls.folder, "env": cls.environment, "capture_output": True, "text": True}
        return subprocess.run([str(word) for word in command], input=text, timeout=900, check=False, **options)

    @classmethod
    def output(cls, *command, text=""):
        done = cls.attempt(*command, text=text)
        if done.returncode != 0:
            raise AssertionError(f"{command} gave status {done.returncode}:\n{done.stdout}\n{done.stderr}")
        return done.stdout

    @classmethod
    def answers(cls, *words, text=""):
        return [json.loads(line) for line in cls.output(KALAHA, *words, "--json", text=text).splitlines()]

    @classmethod
    def kalaha(cls, *words):
        return cls.answers(*words)[-1]
