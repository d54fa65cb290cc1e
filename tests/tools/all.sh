# shellcheck shell=bash disable=SC2154
# `./run test --all`. ./run sources this, and provides root, build, prefix and its functions.

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }
sources() { (cd "$root" && find support env models agents evaluation training cli bindings examples tests -name "$1" | sort); }

# Waits for the job $1, and shows its log $2. If it failed, dies with the message $3.
finish() {
  local status=0
  wait "$1" || status=$?
  cat "$2"
  ((status == 0)) || die "$3"
}

step "Building, with warnings as errors"
run_cmake "$build" -DKALAHA_WERROR=ON
python=
if [[ -n $prefix ]]; then set_up_python; fi
compile "$build" all >"$build/build.log" 2>&1 &
building=$!

step "Meanwhile, installing the linters and outside programs"
tools=
if [[ -n $prefix ]]; then
  tools=$(conda_environment tools "$root/tests/tools/environment.yml") || die "could not install the tools"
  PATH=$PATH:$tools/bin
else
  debian_packages clang-tidy shellcheck python3 git
  have npm || debian_packages nodejs npm
fi
tool() { "${tools:+$tools/bin/}$1" "${@:2}"; }
find_chromium() { command -v chromium chromium-browser google-chrome | head -n 1; }
if [[ -z ${CHROMIUM:-$(find_chromium)} ]]; then
  have apt-get || die "install Chromium, or set CHROMIUM to the path of it or of Chrome"
  debian_packages chromium fonts-dejavu-core
fi
find_firefox() { command -v firefox firefox-esr | head -n 1; }
if [[ -z ${FIREFOX:-$(find_firefox)} ]]; then
  have apt-get || die "install Firefox, or set FIREFOX to the path of it"
  debian_packages firefox-esr
fi
if ! have pdflatex || ! have dot; then
  have apt-get || die "install LaTeX and Graphviz, so that pdflatex and dot are on the path"
  debian_packages texlive-latex-base graphviz
fi
if ! have mcs || ! have localedef; then
  have apt-get || die "install Mono and glibc's locale tools, so that mcs and localedef are on the path"
  debian_packages mono-mcs libc-bin
fi
if [[ $(uname -m) == x86_64 ]] && ! { have aarch64-linux-gnu-g++ && have qemu-aarch64; }; then
  have apt-get || die "install a compiler for Arm and QEMU, so that aarch64-linux-gnu-g++ and qemu-aarch64 are on the path"
  debian_packages g++-aarch64-linux-gnu qemu-user
fi
if ((EUID == 0)) && have apt-get && ! have ip; then debian_packages iproute2; fi
export CHROMIUM=${CHROMIUM:-$(find_chromium)} FIREFOX=${FIREFOX:-$(find_firefox)} KALAHA=$build/kalaha
(cd "$root/web" && npm install --no-package-lock --no-audit --no-fund --silent)

finish "$building" "$build/build.log" "the sources do not build"
cd "$root" || exit

step "Formatting, and the linters of the scripts and the web code"
if [[ -n $tools ]]; then
  { sources '*.cpp' && sources '*.[ch]'; } | xargs "$tools/bin/clang-format" --dry-run --Werror
else
  say "SKIPPED: clang-format, whose versions break lines differently; the conda route has the pinned one"
fi
tool shellcheck -x run .ci/run docs/example-bot.sh models/pretrained/*.sh evaluation/reference/*.sh tests/tools/*.sh
(cd web && npm run --silent check)

# These keep one core busy, and so run beside the next steps.
(cd web && npm test --silent) >"$build/web-tests.log" 2>&1 &
web_tests=$!

# clang-tidy takes whatever time the next steps leave.
# It needs a compile command for each file.
rm -rf "$build/tidy"
configure "$build/tidy" -DKALAHA_UNITY=OFF ${python:+-DKALAHA_PYTHON=ON "-DPython_EXECUTABLE=$python"}
tidy=(nice -n 19 "${tools:+$tools/bin/}clang-tidy" -p "$build/tidy" --quiet --extra-arg=-Wno-unknown-warning-option)
unchecked='^$'
if [[ -n $prefix ]]; then
  tidy+=("--extra-arg=-isystem$prefix/include")
else
  unchecked='^(training/torch|bindings/python)/'
  say "SKIPPED: training/torch/, as clang-tidy cannot parse Debian's LibTorch headers, and bindings/python/"
fi
(
  "${tidy[@]}" examples/play.c -- -std=c99 "-I$build/include"
  sources '*.cpp' | grep -Ev "$unchecked" | xargs -n 1 -P "$(cores)" "${tidy[@]}" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
) >"$build/tidy.log" 2>&1 &
tidying=$!

outside() { (cd tests/outside && KALAHA_LIBRARIES=$prefix KALAHA_PYTHON=$python tool python3 -B -m unittest "$@"); }
step "An installed copy, the libraries from C++, C and C#, runs under MPI, Arm under QEMU, LaTeX and Graphviz"
outside test_install test_c test_setup test_mpi test_arm test_papers

if [[ -n $tools ]]; then
  step "The files in TensorBoard, safetensors and ONNX Runtime"
  outside test_formats test_onnx
  step "Ruff, mypy, and the Python package as pip installs it"
  tool ruff check --no-cache bindings examples docs tests
  tool mypy --python-executable "$python" --cache-dir "$build/mypy" "$build/python/kalaha" examples docs/example-bot.py
  outside test_wheel
else
  say "SKIPPED: Debian has no TensorBoard, safetensors, ONNX Runtime, nanobind or Ruff, and mypy goes with them; the conda route runs those checks"
fi

step "The report and the game in Chromium and Firefox"
finish "$web_tests" "$build/web-tests.log" "the web tests failed"

step "The threaded code under ThreadSanitizer, and the signatures in a build for any processor"
configure "$build/thread" -DKALAHA_SANITIZE=thread -DKALAHA_TRAINING=OFF -DKALAHA_NATIVE=OFF \
  -DCMAKE_CXX_FLAGS_RELEASE=-O1
compile "$build/thread" threaded_tests
# Older sanitizer runtimes cannot cope with the address randomisation of newer kernels.
fixed_addresses=()
if setarch -R true 2>/dev/null; then fixed_addresses=(setarch -R); fi
${fixed_addresses[@]+"${fixed_addresses[@]}"} "$build/thread/threaded_tests" --gtest_brief=1 \
  --gtest_filter='-*Reference*:*KnownValues*:*KnownOutcome*:*ReallyBeats*:*Balanced*:*Shipped*:*CutShortCalls*:Signature*Table*:Proving.*:Proofs.Short*:Proofs.AState*:Proofs.AnyDamage*'

step "clang-tidy"
finish "$tidying" "$build/tidy.log" "clang-tidy found fault"

step "The tests"
ctest --test-dir "$build" --output-on-failure --parallel "$(cores)"
