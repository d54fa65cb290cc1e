"""The examples, and the code in the manual."""

import importlib.util
import re
import subprocess
import sys

import nbclient
import nbformat
from common import SOURCE, Case, program


class Examples(Case):
    def python(self, *words):
        done = subprocess.run([sys.executable, *words], cwd=self.folder, capture_output=True, text=True, timeout=600, check=False)
        complaints = re.sub(r"(?m)^([\d.]+k? games|evaluating: ).*\n", "", done.stderr)  # All but the lines of progress.
        self.assertEqual((done.returncode, complaints), (0, ""), words)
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

    def test_alphazero_learns(self):
        before, after = self.blunder_rates(self.python(SOURCE / "examples/alphazero.py", "6"))
        self.assertLess(after, before - 10)

    def test_the_notebook_compares_two_networks_and_writes_a_game(self):
        notebook = nbformat.read(SOURCE / "examples/architectures.ipynb", 4)
        for cell in notebook.cells:
            cell.source = re.sub(r"(?m)^(\w*GAMES) = \S+", r"\1 = 300", cell.source)
        nbclient.execute(notebook, cwd=self.folder)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        shown = [output.data for output in outputs if "data" in output]
        self.assertEqual(sum(data["text/plain"].startswith("300 games") for data in shown), 6)  # A line of progress for each run.
        (report,) = (data for data in shown if "text/html" in data)
        self.assertRegex(report["text/plain"], r"module=Numbers \| 3 \|.*\n.*module=Lookup \| 3 \|")
        self.assertIn("kalaha report", report["text/html"])
        self.assertIn("<!doctype html>", (self.folder / "runs/architectures/kalaha.html").read_text().lower())

    def test_the_benchmark_runs(self):
        self.assertRegex(self.python(SOURCE / "examples/speed.py", "0.01"), r"VectorEnv.step, uint8 actions +[\d,]+\n")

    def test_the_manuals_code_runs(self):
        for page in ("README.md", "docs/python.md", "docs/python-training.md"):
            blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / page).read_text(), re.DOTALL | re.MULTILINE)
            runnable = [block for block in blocks if "pettingzoo" not in block or importlib.util.find_spec("pettingzoo")]
            self.assertRegex(self.python("-c", "\n".join(runnable)), r"\d")
