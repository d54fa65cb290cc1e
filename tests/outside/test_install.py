"""Uses an installed copy, and the library, as outside users do."""

import json
import os
import shutil

from program import BUILD, CC, CXX, LIBRARIES, InFolder, examples


class Installed(InFolder):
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

    def build(self, name, files, *options):
        source = self.folder / name
        source.mkdir()
        for file, text in files.items():
            (source / file).write_text(text)
        options += (f"-DCMAKE_C_COMPILER={CC}", f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_BUILD_RPATH={LIBRARIES}/lib")
        options += (f"-DCMAKE_PREFIX_PATH={self.prefix};{LIBRARIES}", "-DCMAKE_DISABLE_FIND_PACKAGE_Torch=ON")
        self.output("cmake", "-S", source, "-B", source / "build", "-G", "Ninja", *options)
        self.output("cmake", "--build", source / "build", "-j", os.cpu_count())
        return source / "build"

    def build_example(self, name, lists, *options):
        # The same again inside a shared library of the user's, as a game engine's plug-in would be.
        lists += "add_library(plugin SHARED main.cpp)\ntarget_compile_definitions(plugin PRIVATE main=run)\n"
        lists += "target_link_libraries(plugin PRIVATE kalaha::play -Wl,--no-undefined)\n"
        lists += "add_executable(host host.cpp)\ntarget_link_libraries(host PRIVATE plugin)\n"
        example = examples("library.md", "cpp")[0].replace('"\\n";\n}', '"\\n";\n  return 0;\n}')
        files = {"CMakeLists.txt": lists, "main.cpp": example, "host.cpp": "int run();\nint main() { return run(); }\n"}
        built = self.build(name, files, *options)

        view = self.kalaha("analyze")
        after = next(move["after"] for move in view["moves"] if move["pit"] == view["move"])
        for program in ("my_game", "host"):
            self.assertEqual(self.output(built / program), f"pit {view['move']}: {after}\n")
        if shutil.which("ldd"):
            self.assertNotIn("torch", self.output("ldd", built / "my_game"))

    def test_a_project_finds_the_package(self):
        self.build_example("found", examples("library.md", "cmake")[0])

    def test_a_project_in_c_alone_finds_it_too(self):
        built = self.build("c", {"CMakeLists.txt": examples("c.md", "cmake")[0], "main.c": examples("c.md", "c")[0]})
        self.assertRegex(self.output(built / "my_game"), "^pit 2, and it moves again")

    def test_a_project_fetches_the_sources_with_the_tutorials_search_added(self):
        copy = self.copy_of_sources()
        source, line = examples("how-it-learns.md", "cpp")[-2:]
        (copy / "agents/search/uct.cpp").write_text(source)
        searches = copy / "agents/search/searches.cpp"
        searches.write_text(searches.read_text().replace('  SEARCH("puct"', line + '  SEARCH("puct"'))
        user = self.folder / "with_uct.cpp"
        user.write_text(examples("library.md", "cpp")[0].replace('"pretrained"', '"pretrained:500,search=uct"'))
        whole, fetching = examples("library.md", "cmake")
        lists = whole.replace("find_package(kalaha REQUIRED)\n", fetching)
        lists += f"add_executable(with_uct {user})\ntarget_link_libraries(with_uct PRIVATE kalaha::play)\n"
        self.build_example("fetched", lists, f"-DKALAHA_URL={self.commit(copy)}", "-DCMAKE_BUILD_TYPE=None")  # Not optimised.
        self.assertRegex(self.output(self.folder / "fetched/build/with_uct"), "^pit 3: ")
