"""The results table under LaTeX."""

import shutil

from program import ROOT, InFolder
from test_papers import NAMES


class Latex(InFolder):
    def compile(self, name):
        self.output("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name)
        self.assertGreater((self.folder / name).with_suffix(".pdf").stat().st_size, 0)

    def test_the_latex_compiles_alone_and_inside_a_paper_with_no_package(self):
        for name in NAMES:
            shutil.copytree(ROOT / "tests/data/format-1/run", self.folder / name)
        self.kalaha("report", *NAMES, "--out", "table.tex")
        self.compile("table.tex")
        (self.folder / "paper.tex").write_text(
            "\\documentclass{article}\\begin{document}\\input{table}\\input{table}\\typeout{went on}\\end{document}"
        )
        self.compile("paper.tex")
        self.assertIn("went on", (self.folder / "paper.log").read_text(errors="replace"))
