"""Set-up on systems that are not here, with stand-ins for what is different there."""

import os
import re

from program import BUILD, CXX, LIBRARIES, PATHS, ROOT, InFolder, examples

FULL_SYNC = """#include <cstdio>
#include "support/system/files.h"
extern "C" int __wrap_fcntl(int, int command, ...) { return std::printf("%d ", command) < 0; }
int main() { kalaha::write_atomically("file", {"text"}); }
"""

# The first job's child holds the script's output open, and so would be heard if it lived on.
TWO_JOBS = """source "$1"
die() { echo "$1"; exit 1; }
slow() { sh -c 'echo >ready; sleep 20; echo "lived on" >&3' | cat; }
failing() { echo began; false; echo "went on"; }
mkfifo ready
start slow.log slow 3>&1
read -r <ready
start failing.log failing
finish $! failing.log "it failed"
"""


class Setup(InFolder):
    def test_the_scripts_leave_nothing_to_the_systems_regular_expressions(self):
        for script in (ROOT / "run", *ROOT.glob("tests/tools/*.sh")):
            self.assertNotIn("=~", script.read_text())
        done = self.attempt("env", "KALAHA_SETUP=brew", ROOT / "run", "--version")
        self.assertEqual(done.returncode, 1)
        self.assertIn("must be conda or debian", done.stderr)

    def test_a_failed_job_fails_the_script_and_the_other_jobs_end_with_it(self):
        done = self.attempt("bash", "-euo", "pipefail", "-c", TWO_JOBS, "bash", ROOT / "tests/tools/common.sh")
        self.assertEqual((done.returncode, done.stdout), (1, "began\nit failed\n"))

    def test_what_run_builds_is_all_that_is_installed(self):
        target = re.search(r'compile "\$build" (\w+)\n.*exec "\$build/kalaha"', (ROOT / "run").read_text())[1]
        built = set(re.findall(r'label="([^"]+)"', self.output("ninja", "-C", BUILD, "-t", "graph", target)))
        installed = set(re.findall(rf'FILES "{re.escape(str(BUILD))}/([^"]+)"', (BUILD / "cmake_install.cmake").read_text()))
        made = {line.split(":")[0] for line in self.output("ninja", "-C", BUILD, "-t", "targets", "all").splitlines() if "RERUN" not in line and "phony" not in line}
        self.assertLessEqual({"agents/libkalaha_play.a", "completion.bash"}, installed & made)
        self.assertLessEqual(installed & made, built)

    def test_where_there_is_a_full_sync_a_file_and_its_folder_get_it(self):
        (self.folder / "sync.cpp").write_text(FULL_SYNC)
        names = ("system/files", "system/machine", "text/text", "text/numbers", "text/encoding")
        sources = ("sync.cpp", *(ROOT / f"support/{name}.cpp" for name in names))
        self.output(CXX, "-std=c++20", "-DF_FULLFSYNC=51", f"-I{ROOT}", *sources, *PATHS, "-lfmt", "-Wl,--wrap=fcntl", "-o", "sync")
        self.assertEqual(self.output("./sync"), "51 51 ")

    def test_libtorch_finds_a_cuda_standard_that_an_old_cmake_knows(self):
        (self.folder / "TorchConfig.cmake").write_text('message(FATAL_ERROR "CUDA standard ${CMAKE_CUDA_STANDARD}.")\n')
        options = (f"-DTorch_DIR={self.folder}", f"-DCMAKE_PREFIX_PATH={LIBRARIES}", f"-DCMAKE_CXX_COMPILER={CXX}")
        self.assertIn("CUDA standard 17.", self.attempt("cmake", "-S", ROOT, "-B", "cuda", "-G", "Ninja", *options).stderr)

    def test_the_slurm_script_requeues_before_its_limit_and_then_resumes(self):
        script = next(text for text in examples("scaling.md", "sh") if "#SBATCH" in text)
        self.assertIn("--signal=B:USR1@", script)
        (self.folder / "job.sh").write_text(script)
        stand_ins = {"srun": 'echo "$*" >> calls; sleep 0.2; kill -USR1 $PPID; sleep 0.2', "scontrol": 'echo "$*" >> calls'}
        for name, body in stand_ins.items():
            (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
            (self.folder / name).chmod(0o755)
        job = ("env", f"PATH={self.folder}:{os.environ['PATH']}", f"HOME={self.folder}", "SLURM_JOB_ID=7", "sh", "job.sh")
        self.attempt(*job)
        (self.folder / "runs/big").mkdir(parents=True)
        (self.folder / "runs/big/config.yaml").touch()
        self.attempt(*job)
        self.assertRegex((self.folder / "calls").read_text(), r"train strong --out .*\nrequeue 7\n.*train --resume .*\nrequeue 7\n")
