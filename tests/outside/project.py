"""Builds a user's CMake project against the library."""

import os
import shutil

from program import CC, CXX, LIBRARIES, InFolder, examples


class WithProject(InFolder):
    prefix = ""  # Where a copy is installed, if one is.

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
