"""Other ways to build the sources than that of ./run."""

import os

from program import CC, CXX, LIBRARIES, ROOT, examples
from project import WithProject


class Builds(WithProject):
    def test_a_project_fetches_the_sources(self):
        whole, fetching = examples("library.md", "cmake")
        lists = whole.replace("find_package(kalaha REQUIRED)\n", fetching)
        url = self.commit(self.copy_of_sources())
        self.build_example("fetched", lists, f"-DKALAHA_URL={url}", "-DCMAKE_BUILD_TYPE=None")  # Not optimised.

    def test_each_file_compiles_by_itself(self):
        options = (f"-DCMAKE_C_COMPILER={CC}", f"-DCMAKE_CXX_COMPILER={CXX}", f"-DCMAKE_PREFIX_PATH={LIBRARIES}")
        options += ("-DKALAHA_UNITY=OFF", "-DKALAHA_TESTS=OFF", "-DCMAKE_CXX_FLAGS_RELEASE=-O0")
        self.output("cmake", "-S", ROOT, "-B", "apart", "-G", "Ninja", *options)
        self.output("cmake", "--build", "apart", "-j", os.cpu_count(), "--target", "kalaha")
        self.assertRegex(self.output("apart/kalaha", "--version"), "^kalaha ")
