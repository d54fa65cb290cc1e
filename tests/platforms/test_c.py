"""The C library as a game ships it, from C under the sanitizers, and from C#."""

import os
import re

from program import BUILD, CC, CXX, KALAHA, LIBRARIES, ROOT, InFolder, examples

SANITIZERS = "address,undefined"


class FromC(InFolder):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        options = (f"-DKALAHA_SANITIZE={SANITIZERS}", "-DCMAKE_CXX_FLAGS_RELEASE=-O1", "-DKALAHA_NATIVE=OFF")
        options += (f"-DCMAKE_C_COMPILER={CC}", f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_PREFIX_PATH={LIBRARIES}")
        cls.output("cmake", "-S", ROOT, "-B", "build", "-G", "Ninja", "-DKALAHA_STANDALONE=ON", "-DKALAHA_PROGRAM=OFF", *options)
        cls.output("cmake", "--build", "build", "-j", os.cpu_count())
        cls.output("cmake", "--install", "build", "--prefix", "plugin")
        cls.linking = (f"-fsanitize={SANITIZERS}", "-Iplugin/include", "-Lplugin/lib", "-lkalaha", "-Wl,-rpath,$ORIGIN/plugin/lib")
        # Older sanitizer runtimes cannot cope with the address randomisation of newer kernels.
        cls.launcher = ("setarch", "-R") if cls.attempt("setarch", "-R", "true").returncode == 0 else ()

    def test_the_library_exports_the_headers_functions_and_nothing_else(self):
        declared = set(re.findall(r"\b(kalaha_\w+)\(", (ROOT / "bindings/c/c.h").read_text()))
        for library in (BUILD / "libkalaha.so", self.folder / "plugin/lib/libkalaha.so"):
            self.assertEqual(set(self.output("nm", "-D", "--defined-only", "-j", library).split()), declared)
        for name in declared:
            self.assertIn(f"`{name}", (ROOT / "docs/c.md").read_text())

    def test_the_example_plays_the_programs_game_and_reports_errors(self):
        self.output(CC, "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", ROOT / "examples/play.c", *self.linking, "-o", "play")
        self.assertEqual(pits_in(self.output(*self.launcher, "./play")), programs_game(self))
        self.assertIn("Result: ", self.output(*self.launcher, "./play", "perfect", "mcts:50", "rules=kalah pits=4 stones=3"))
        done = self.attempt(*self.launcher, "./play", "pretrained", "minimix")
        self.assertEqual((done.returncode, done.stderr), (1, self.attempt(KALAHA, "eval", "minimix").stderr.replace("kalaha:", "play:")))


class FromCSharp(InFolder):
    def test_the_example_plays_the_programs_game_and_reports_errors(self):
        self.output("mcs", "-warnaserror", "-out:Play.exe", ROOT / "examples/Play.cs", ROOT / "examples/Kalaha.cs")
        mono = ("env", f"LD_LIBRARY_PATH={BUILD}", "mono", "Play.exe")
        output = self.output(*mono)
        self.assertEqual(pits_in(output), programs_game(self))
        self.assertIn(" ".join(f"{move['value']:.1f}" for move in self.kalaha("analyze")["moves"]), output)
        self.assertEqual(self.output(*mono, ROOT / "models/pretrained/kalaha.safetensors"), output)
        self.assertRegex(self.attempt(*mono, ROOT / "README.md").stderr, "^Play: cannot use the model")


class AsDocumented(InFolder):
    def test_the_manuals_commands_build_and_run_both_examples(self):
        (self.folder / "build").mkdir()
        (self.folder / "examples").symlink_to(ROOT / "examples")
        for name in ("include", "libkalaha.so"):
            (self.folder / "build" / name).symlink_to(BUILD / name)
        self.assertEqual(self.output("sh", "-ec", examples("c.md", "sh")[0]).count("Result: "), 2)


def pits_in(output):
    return [int(pit) + 1 for pit in re.findall(r"sows pit (\d)", output)]


def programs_game(test):
    test.kalaha("eval", "pretrained", "--against", "minimax:6", "--games", "2", "--openings", "start", "--save", "games.tsv", "--force")
    return [move["pit"] for move in test.kalaha("replay", "games.tsv", "--game", "1")["moves"]]
