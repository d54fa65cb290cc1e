"""What the tests against outside programs share. KALAHA names the program under test."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KALAHA = os.environ["KALAHA"]
BUILD = Path(KALAHA).parent
LIBRARIES = os.environ.get("KALAHA_LIBRARIES", "")  # The conda environment; empty with Debian's packages.
CC, CXX = (f"{LIBRARIES}/bin/{name}" if LIBRARIES else name for name in ("cc", "c++"))
PATHS = (f"-I{LIBRARIES}/include", f"-L{LIBRARIES}/lib", f"-Wl,-rpath,{LIBRARIES}/lib", "-liconv") if LIBRARIES else ()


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
    def copy_of_sources(cls):
        """The files as they are now, so that work not yet committed is tested too."""
        ignored = shutil.ignore_patterns(".git", "build*", "runs", "node_modules")
        return shutil.copytree(ROOT, cls.folder / "repository", ignore=ignored)

    @classmethod
    def commit(cls, folder):
        """Makes a repository of the folder, and returns its URL."""
        git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@localhost")
        for words in (("init", "--initial-branch=main"), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All")):
            cls.output(*git, *words)
        return folder.as_uri()

    @classmethod
    def outside_libraries(cls, library):
        """What a shared library needs, besides the C library, libgcc and the files that lie beside it."""
        needed = re.findall(r"NEEDED.*\[(.*)\]", cls.output("readelf", "-d", library))
        assert "libc.so.6" in needed
        return [name for name in needed if not re.match(r"ld-|lib(c|m|dl|pthread|gcc_s)\.", name) and not (library.parent / name).exists()]

    @classmethod
    def answers(cls, *words, text=""):
        return [json.loads(line) for line in cls.output(KALAHA, *words, "--json", text=text).splitlines()]

    @classmethod
    def kalaha(cls, *words):
        return cls.answers(*words)[-1]
