"""Installs the Python package from a git URL into a new environment, and runs its tests away from the checkout."""

import json
import os
import shutil
import sys
from pathlib import Path

from program import CC, CXX, LIBRARIES, ROOT, InFolder

PYTHON = os.environ["KALAHA_PYTHON"]

NUMPY_ALONE = """import sys, kalaha
print(kalaha.blunders("pretrained:0").blunders, kalaha.__version__, {"torch", "gymnasium"} & set(sys.modules))"""

WITH_JAX = """import jax, jax.numpy as jnp, kalaha
sizes = []
@jax.jit
def network(positions):
    sizes.append(len(positions))  # Once for each time that it is compiled.
    return jnp.zeros((len(positions), 6)), (positions[:, :6].sum(1) * 1.0 - positions[:, 7:13].sum(1)) / 4
print(kalaha.match(kalaha.Agent.from_network(network, "sims=32"), "random", games=100).score, len(sizes))"""


class Wheel(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.environment |= {"CC": CC, "CXX": CXX, "CMAKE_PREFIX_PATH": LIBRARIES, "KALAHA_SOURCE": str(ROOT), "PYTHONPATH": ""}
        # The build tools and the examples' packages come from the interpreter under it, so pip needs no network.
        cls.output(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", "new")
        cls.python = cls.folder / "new/bin/python"
        sources = cls.copy_of_sources()
        pip = (cls.python, "-m", "pip")
        cls.output(*pip, "wheel", "--no-index", "--no-build-isolation", "--no-deps", f"git+{cls.commit(sources)}")
        cls.wheel = next(cls.folder.glob("*.whl"))
        cls.output(*pip, "install", "--no-index", f"{cls.wheel}[torch]")
        shutil.rmtree(sources)
        cls.package = next(cls.folder.glob("new/lib/python*/site-packages/kalaha"))

    def test_the_packages_own_tests_pass(self):
        shutil.copytree(ROOT / "tests/python", self.folder / "tests")
        done = self.attempt(self.python, "-m", "unittest", "discover", "--buffer", "--start-directory", "tests")
        print(done.stderr, file=sys.stderr)
        self.assertEqual(done.returncode, 0)

    def test_its_command_trains_a_model_that_the_program_plays(self):
        words = ("train", "quick", "--set", "stop.games=8000", "--out", "run", "--json")
        self.assertEqual(json.loads(self.output(self.folder / "new/bin/kalaha", *words))["games"], 8000)
        self.assertLess(self.kalaha("eval", "run", "--suite", "reference")["suite"]["blunder_rate"], 0.08)

    def test_auditwheel_makes_a_manylinux_wheel_that_works_without_pytorch(self):
        self.output(sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", "repaired", self.wheel)
        (repaired,) = self.folder.glob("repaired/*manylinux*.whl")
        # The interpreter of these tests has NumPy and JAX, and no PyTorch.
        self.output(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", "bare", repaired)
        bare = ("env", f"PYTHONPATH={self.folder / 'bare'}", sys.executable)
        self.assertEqual(json.loads(self.output(*bare, "-m", "kalaha", "analyze", "--json")), self.kalaha("analyze"))
        for words in (("-m", "kalaha", "train", "quick"), ("-c", "import kalaha; kalaha.train('quick')")):
            done = self.attempt(*bare, *words)
            self.assertEqual(done.returncode, 1)
            self.assertIn("cannot train: PyTorch is not installed; `pip install torch`", done.stderr)
        self.assertIn("Training is left out", self.attempt(*bare, "-m", "kalaha", "bench", "--time", "10ms").stderr)

        score, compilations = self.output(*bare, "-c", WITH_JAX).split()
        self.assertGreater(float(score), 0.9)
        self.assertLessEqual(int(compilations), 9)  # The trial, and the powers of two up to 128.

    def test_it_needs_nothing_but_numpy(self):
        self.assertEqual(self.outside_libraries(next(self.package.glob("_core.*.so"))), [])
        alone = self.folder / "alone"
        alone.mkdir()
        (alone / "kalaha").symlink_to(self.package)
        (alone / "numpy").symlink_to(Path(self.output(PYTHON, "-c", "import numpy; print(numpy.__file__)").strip()).parent)
        output = self.output("env", f"PYTHONPATH={alone}", PYTHON, "-S", "-c", NUMPY_ALONE)
        blunders = self.kalaha("eval", "pretrained:0", "--suite", "reference")["suite"]["blunders"]
        self.assertRegex(output, rf"^{blunders} \d+\.\d+\.\d+ set\(\)\n$")

    def test_a_type_checker_knows_the_package(self):
        (self.folder / "user.py").write_text('import kalaha\nrate: str = kalaha.blunders("greedy").blunder_rate\n')
        done = self.attempt(sys.executable, "-m", "mypy", "--strict", "--python-executable", self.python, "user.py")
        self.assertRegex(done.stdout, '^user.py:2: error: .*has type "float", variable has type "str".*\nFound 1 error')
        self.assertIn("class VectorEnv", (self.package / "_core.pyi").read_text())

    def test_run_has_the_package_too(self):
        self.assertEqual(self.output(ROOT / "run", "python", "-c", "import kalaha, stable_baselines3; print(kalaha.OVER)"), "2\n")
