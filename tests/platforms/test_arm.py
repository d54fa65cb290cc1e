"""The integer network's Arm code, under QEMU."""

import platform
import unittest
from pathlib import Path

from program import BUILD, CXX, LIBRARIES, PATHS, ROOT, InFolder

SOURCES = (
    "tests/platforms/predictions.cpp",
    *(f"models/inference/{name}.cpp" for name in ("integer_network", "plain_integer_network", "quantise")),
    *(f"{name}.cpp" for name in ("models/model", "models/shape", "models/encoder", "env/rules", "env/games/kalaha")),
    *(f"support/{name}.cpp" for name in ("text/text", "text/encoding", "text/numbers", "system/files", "system/machine", "system/instruction_set")),
)
FLAGS = ("-std=c++20", "-O2", "-ffp-contract=off", "-Wall", "-Werror", "-Wno-psabi", f"-I{ROOT}")


@unittest.skipUnless(platform.machine() == "x86_64", "it compares with x86")
class Arm(InFolder):
    def checksums(self, *command):
        return dict(line.split() for line in self.output(*command).splitlines())

    def test_neon_gives_the_bits_of_x86_with_the_dot_product_and_without(self):
        prefix = Path(LIBRARIES or "/usr")
        built = (BUILD / folder / f"libkalaha_{folder}.a" for folder in ("models", "env", "support"))
        self.output(CXX, *FLAGS, ROOT / SOURCES[0], *built, *PATHS, "-lfmt", "-lhwy", "-o", "x86")
        (expected,) = set(self.checksums("./x86").values())

        # Only these headers, since the others beside them are for this machine.
        (self.folder / "include").mkdir()
        for library in ("fmt", "hwy"):
            (self.folder / "include" / library).symlink_to(prefix / "include" / library)
        alone = ("-DFMT_HEADER_ONLY", "-DHWY_COMPILE_ONLY_STATIC", "-isystem", "include", "-ffunction-sections", "-Wl,--gc-sections")
        self.output("aarch64-linux-gnu-g++", *FLAGS, *alone, "-static", *(ROOT / name for name in SOURCES), "-o", "arm")
        for processor, sets in (("cortex-a53", ("neon",)), ("neoverse-n1", ("neon", "neon-dot"))):
            self.assertEqual(self.checksums("qemu-aarch64", "-cpu", processor, "./arm"), dict.fromkeys(("plain", *sets), expected))
