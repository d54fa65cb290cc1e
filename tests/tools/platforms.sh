# shellcheck shell=bash disable=SC2154
# `./run test --platforms`: the slow checks of other platforms and packagings.
# shellcheck source=tests/tools/common.sh
source "$root/tests/tools/common.sh"

step "Building, and installing the outside programs"
start_building kalaha_installable
need pdflatex texlive-latex-base
need "mcs localedef" mono-mcs libc-bin
if [[ $(uname -m) == x86_64 ]]; then need "aarch64-linux-gnu-g++ qemu-aarch64" g++-aarch64-linux-gnu qemu-user; fi
if ((EUID == 0)) && have apt-get; then need ip iproute2; fi
finish_building

step "Arm under QEMU, the C library from C and C#, LaTeX, FetchContent, each file by itself, and two hosts"
python_tests platforms test_arm test_c test_latex test_builds test_hosts
