"""Uses an installed copy, and the library, as outside users do."""

import json
import os
import shutil
from pathlib import Path

from program import KALAHA, ROOT, InFolder, examples


class Installed(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.output("cmake", "--install", Path(KALAHA).parent, "--prefix", cls.folder / "first-place")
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

    def build_example(self, name, lists, *options):
        source = self.folder / name
        source.mkdir()
        (source / "CMakeLists.txt").write_text(lists)
        (source / "main.cpp").write_text(examples("library.md", "cpp")[0])
        if libraries := os.environ.get("KALAHA_LIBRARIES"):
            options += (f"-DCMAKE_CXX_COMPILER={libraries}/bin/c++", f"-DCMAKE_BUILD_RPATH={libraries}/lib")
        options += (f"-DCMAKE_PREFIX_PATH={self.prefix};{libraries or ''}", "-DCMAKE_DISABLE_FIND_PACKAGE_Torch=ON")
        self.output("cmake", "-S", source, "-B", source / "build", "-G", "Ninja", *options)
        self.output("cmake", "--build", source / "build", "-j", os.cpu_count())

        view = self.kalaha("analyze")
        after = next(move["after"] for move in view["moves"] if move["pit"] == view["move"])
        self.assertEqual(self.output(source / "build/my_game"), f"pit {view['move']}: {after}\n")
        if shutil.which("ldd"):
            self.assertNotIn("torch", self.output("ldd", source / "build/my_game"))

    def test_a_project_finds_the_package(self):
        self.build_example("found", examples("library.md", "cmake")[0])

    def test_a_project_fetches_the_sources_with_the_tutorials_search_added(self):
        # A repository of the files as they are now, so that work not yet committed is tested too.
        copy = self.folder / "repository"
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", "build*", "runs", "node_modules"))
        source, line = examples("how-it-learns.md", "cpp")[-2:]
        (copy / "agents/search/uct.cpp").write_text(source)
        searches = copy / "agents/search/searches.cpp"
        searches.write_text(searches.read_text().replace('  SEARCH("puct"', line + '  SEARCH("puct"'))
        user = self.folder / "with_uct.cpp"
        user.write_text(examples("library.md", "cpp")[0].replace('"pretrained"', '"pretrained:500,search=uct"'))
        git = ("git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@localhost")
        for words in (("init", "--initial-branch=main"), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All")):
            self.output(*git, *words)
        whole, fetching = examples("library.md", "cmake")
        lists = whole.replace("find_package(kalaha REQUIRED)\n", fetching)
        lists += f"add_executable(with_uct {user})\ntarget_link_libraries(with_uct PRIVATE kalaha::play)\n"
        self.build_example("fetched", lists, f"-DKALAHA_URL={copy.as_uri()}", "-DCMAKE_BUILD_TYPE=None")  # Not optimised.
        self.assertRegex(self.output(self.folder / "fetched/build/with_uct"), "^pit 3: ")
