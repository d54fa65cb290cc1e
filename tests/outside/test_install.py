"""Uses an installed copy, and the library, as outside users do."""

import json

from program import BUILD, examples
from project import WithProject


class Installed(WithProject):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.output("cmake", "--install", BUILD, "--prefix", cls.folder / "first-place")
        cls.prefix = (cls.folder / "first-place").rename(cls.folder / "moved")
        cls.program = cls.prefix / "bin/kalaha"

    def test_the_program_trains_evaluates_exports_and_plays_in_any_folder(self):
        summary = self.output(self.program, "train", "quick", "--set", "stop.games=500", "--out", "run", "--json")
        self.assertEqual(json.loads(summary)["games"], 500)
        self.assertIn("random", self.output(self.program, "eval", "run", "--against", "random", "--games", "10"))
        self.output(self.program, "export", "run", "--out", "game.html")
        self.assertIn("<title>Kalaha</title>", (self.folder / "game.html").read_text())
        self.assertIn("extra turn", self.output(self.program, "play", "--level", "3", "--seat", "first", text="3\n"))
        self.assertRegex(self.output(self.program, "--version"), r"^kalaha \d+\.\d+\.\d+\n$")

    def test_bash_completes_commands_options_and_values(self):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _kalaha; echo "${COMPREPLY[*]}"'
        installed = self.prefix / "share/bash-completion/completions/kalaha"
        for words, offered in {
            ("t",): "train tournament",
            ("train", "--re"): "--resume",
            ("eval", "--rules", "kalah-"): "kalah-empty-capture",
            ("eval", "mi"): "minimax",
            ("eval", "--suite", "mi"): "",
        }.items():
            self.assertEqual(self.output("bash", "-c", script, installed, "kalaha", *words).strip(), offered)

    def test_a_project_finds_the_package(self):
        self.build_example("found", examples("library.md", "cmake")[0])

    def test_a_project_in_c_alone_finds_it_too(self):
        built = self.build("c", {"CMakeLists.txt": examples("c.md", "cmake")[0], "main.c": examples("c.md", "c")[0]})
        self.assertRegex(self.output(built / "my_game"), "^pit 2, and it moves again")
