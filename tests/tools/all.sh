# shellcheck shell=bash disable=SC2154
# `./run test --all`: all but the checks of platforms.sh, with those that fail most often first.
# shellcheck source=tests/tools/common.sh
source "$root/tests/tools/common.sh"

sources() {
  (cd "$root" && find support env models agents evaluation training experiments cli tools bindings examples tests -name "$1" | sort)
}

# Builds the unit tests in the folder $1 with the sanitizers $2, for any processor. The other arguments go to CTest.
run_sanitized() {
  configure "$build/$1" "-DKALAHA_SANITIZE=$2" -DKALAHA_TRAINING=OFF -DKALAHA_NATIVE=OFF -DCMAKE_CXX_FLAGS_RELEASE=-O1
  compile "$build/$1" unit_tests
  # Older sanitizer runtimes cannot cope with the address randomisation of newer kernels.
  local launcher=()
  if setarch -R true 2>/dev/null; then launcher=(setarch -R); fi
  ${launcher[@]+"${launcher[@]}"} ctest --test-dir "$build/$1" --output-on-failure --no-tests=error --parallel "$(cores)" "${@:3}"
}

step "Building, with warnings as errors, and installing the linters and outside programs"
start_building all
find_chromium() { command -v chromium chromium-browser google-chrome | head -n 1; }
find_firefox() { command -v firefox firefox-esr | head -n 1; }
if [[ -z ${CHROMIUM:-$(find_chromium)} ]]; then need chromium chromium fonts-dejavu-core; fi
if [[ -z ${FIREFOX:-$(find_firefox)} ]]; then need firefox-esr firefox-esr; fi
need "dot localedef" graphviz libc-bin
export CHROMIUM=${CHROMIUM:-$(find_chromium)} FIREFOX=${FIREFOX:-$(find_firefox)}
(cd "$root/web" && npm install --no-package-lock --no-audit --no-fund --silent)
finish_building
cd "$root" || exit

step "The C++ tests"
ctest --test-dir "$build" --output-on-failure --parallel "$(cores)"

# These keep one core busy, and so run beside the next steps.
start "$build/web-tests.log" npm --prefix web test --silent
web_tests=$!

# clang-tidy takes whatever time the next steps leave. It reads a folder as one unit, as the compiler does.
tidy=(nice -n 19 "${tools:+$tools/bin/}clang-tidy" -p "$build" "--config-file=$root/.clang-tidy" --quiet
  --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error)
unchecked='/_deps/|/nanobind/'
if [[ -n $prefix ]]; then
  tidy+=("--extra-arg=-isystem$prefix/include")
else
  unchecked+='|/training/torch/|/kalaha_learner'
  say "SKIPPED: training/torch/, as clang-tidy cannot parse Debian's LibTorch headers, and bindings/python/"
fi
tidy_all() {
  "${tidy[@]}" examples/play.c -- -std=c99 "-I$build/include"
  { sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$build/compile_commands.json" && printf '%s\n' tests/fuzz/fuzzer.cpp tests/platforms/*.cpp; } |
    grep -Ev "$unchecked" | tr '\n' '\0' | xargs -0 -n 1 -P "$(cores)" "${tidy[@]}" "--extra-arg=-I$root" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
}
start "$build/tidy.log" tidy_all
tidying=$!

step "Formatting, and the linters of the scripts, the web code and Python"
tool shellcheck -x run .ci/run docs/example-bot.sh models/pretrained/*.sh evaluation/reference/*.sh tests/tools/*.sh
(cd web && npm run --silent check)
if [[ -n $tools ]]; then
  { sources '*.cpp' && sources '*.[ch]'; } | xargs "$tools/bin/clang-format" --dry-run --Werror
  tool ruff check --no-cache bindings examples docs tests
  tool mypy --python-executable "$python" --cache-dir "$build/mypy" "$build/python/kalaha" examples docs/example-bot.py
else
  say "SKIPPED: clang-format, whose versions break lines differently, Ruff and mypy; the conda route runs them"
fi

step "The unit tests under the address and undefined-behaviour sanitizers"
run_sanitized address address,undefined --label-exclude slow

step "Those with the label threads under ThreadSanitizer"
run_sanitized thread thread --label-regex threads

step "The tutorial, an installed copy, runs under MPI, and Graphviz"
python_tests outside test_tutorial test_install test_setup test_mpi test_papers

if [[ -n $tools ]]; then
  step "The files in TensorBoard, safetensors and ONNX Runtime"
  python_tests outside test_formats test_onnx
  step "The Python package, as pip installs it from a git URL"
  python_tests outside test_wheel
else
  say "SKIPPED: Debian has no TensorBoard, safetensors, ONNX Runtime or nanobind; the conda route runs those checks"
fi

step "The report and the game in Chromium and Firefox"
finish "$web_tests" "$build/web-tests.log" "the web tests failed"

step "clang-tidy"
finish "$tidying" "$build/tidy.log" "clang-tidy found fault"
step "All passed"
