"""The examples, and the code in the manual."""

import importlib.util
import re
import subprocess
import sys

from common import SOURCE, Case, program


class Examples(Case):
    def python(self, *words):
        done = subprocess.run([sys.executable, *words], cwd=self.folder, capture_output=True, text=True, timeout=600, check=False)
        self.assertEqual((done.returncode, done.stderr), (0, ""), words)
        return done.stdout

    def blunder_rates(self, output):
        return [float(rate) for rate in re.findall(r"blunders +([\d.]+)%", output)]

    def test_ppo_learns_and_writes_a_model_that_the_program_plays(self):
        rates = self.blunder_rates(self.python(SOURCE / "examples/ppo.py", "--updates", "20", "--out", "ppo.safetensors"))
        self.assertTrue(rates[0] > 30 and rates[-1] < 20, rates)
        suite = program("eval", f"{self.folder}/ppo.safetensors:0,precision=float", "--suite", "reference")["suite"]
        self.assertAlmostEqual(100 * suite["blunder_rate"], rates[-1], delta=0.1)

    def test_stable_baselines_learns(self):
        before, after = self.blunder_rates(self.python(SOURCE / "examples/stable_baselines.py", "20000"))
        self.assertLess(after, before - 15)

    def test_the_benchmark_runs(self):
        self.assertRegex(self.python(SOURCE / "examples/speed.py", "0.01"), r"VectorEnv.step, uint8 actions +[\d,]+\n")

    def test_the_manuals_code_runs(self):
        for page in ("README.md", "docs/python.md"):
            blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / page).read_text(), re.DOTALL | re.MULTILINE)
            runnable = [block for block in blocks if "pettingzoo" not in block or importlib.util.find_spec("pettingzoo")]
            self.assertRegex(self.python("-c", "\n".join(runnable)), r"\d")
