# shellcheck shell=bash disable=SC2154
# What all.sh and platforms.sh share. ./run provides root, build, prefix and its functions.

step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# Starts a job with its output in the log $1. It has a process group of its own, which ends when this script does.
start() {
  set -m
  "${@:2}" </dev/null >"$1" 2>&1 &
  set +m
}
end_jobs() {
  local job
  for job in $(jobs -p); do kill -- "-$job" 2>/dev/null || true; done
}
trap end_jobs EXIT

# Waits for the job $1, and shows its log $2. If it failed, dies with the message $3.
finish() {
  local status=0
  wait "$1" || status=$?
  cat "$2"
  ((status == 0)) || die "$3"
}

# Installs Debian's packages $2 and on, unless each of the programs in $1 is there.
need() {
  local program
  for program in $1; do
    have "$program" && continue
    have apt-get || die "install $program, so that it is on the path"
    debian_packages "${@:2}"
  done
}

tool() { "${tools:+$tools/bin/}$1" "${@:2}"; }

# Runs Python's unittest in the folder $1 of tests/.
python_tests() {
  (cd "$root/tests/$1" &&
    PYTHONPATH=$root/tests/outside KALAHA_LIBRARIES=$prefix KALAHA_PYTHON=$python tool python3 -B -m unittest "${@:2}")
}

# Starts to build the target $1, and meanwhile installs the tools. `finish_building` waits for it.
start_building() {
  run_cmake "$build" -DKALAHA_WERROR=ON
  python=
  if [[ -n $prefix ]]; then set_up_python; fi
  start "$build/build.log" compile "$build" "$1"
  building=$!
  tools=
  if [[ -n $prefix ]]; then
    tools=$(conda_environment tools "$root/tests/tools/environment.yml") || die "could not install the tools"
    PATH=$PATH:$tools/bin
  else
    debian_packages clang-tidy shellcheck python3 git
    have npm || debian_packages nodejs npm
  fi
  export KALAHA=$build/kalaha
}
finish_building() { finish "$building" "$build/build.log" "the sources do not build"; }
