"""Installs the Python package from a git URL into a new environment, and runs its tests away from the checkout."""

import os
import shutil
import sys
from pathlib import Path

from program import CC, CXX, LIBRARIES, ROOT, InFolder

PYTHON = os.environ["KALAHA_PYTHON"]

NUMPY_ALONE = """import sys, kalaha
print(kalaha.blunders("pretrained:0").blunders, kalaha.__version__, {"torch", "gymnasium"} & set(sys.modules))"""


class Wheel(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.environment |= {"CC": CC, "CXX": CXX, "CMAKE_PREFIX_PATH": LIBRARIES, "KALAHA_SOURCE": str(ROOT), "PYTHONPATH": ""}
        # The build tools and the examples' packages come from the interpreter under it, so pip needs no network.
        cls.output(PYTHON, "-m", "venv", "--system-site-packages", "--without-pip", "new")
        cls.python = cls.folder / "new/bin/python"
        sources = cls.copy_of_sources()
        cls.output(cls.python, "-m", "pip", "install", "--no-index", "--no-build-isolation", f"git+{cls.commit(sources)}")
        shutil.rmtree(sources)
        cls.package = next(cls.folder.glob("new/lib/python*/site-packages/kalaha"))

    def test_the_packages_own_tests_pass(self):
        shutil.copytree(ROOT / "tests/python", self.folder / "tests")
        done = self.attempt(self.python, "-m", "unittest", "discover", "--buffer", "--start-directory", "tests")
        print(done.stderr, file=sys.stderr)
        self.assertEqual(done.returncode, 0)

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
