#include "cli/signals.h"

#include <array>
#include <csignal>
#include <cstdlib>

#include "support/stop.h"

namespace kalaha {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP};

/// UCX, which MPI loads, takes SIGHUP before `main`. So this tells the trainer of nohup.
constexpr const char* kNohupVariable = "KALAHA_NOHUP";

bool ignores_hangups() {
  static const bool ignores = [] {
    struct sigaction inherited = {};
    sigaction(SIGHUP, nullptr, &inherited);
    return inherited.sa_handler == SIG_IGN || std::getenv(kNohupVariable) != nullptr;
  }();
  return ignores;
}

void set_action(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void request_stop(int /*signal*/) {
  stop_requested = true;
  // In `kalaha ... | tee`, Ctrl-C ends the reader too, and that must not end us before we save.
  set_action(SIGPIPE, SIG_IGN);
}

void mask_stop_signals(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kStopSignals) sigaddset(&signals, signal);
  sigprocmask(how, &signals, nullptr);
}

}  // namespace

void handle_signals() {
  for (const int signal : kStopSignals)
    set_action(signal, signal == SIGHUP && ignores_hangups() ? SIG_IGN : request_stop);
  // Past a limit on file size, a write then fails with a message, as on a full disk.
  set_action(SIGXFSZ, SIG_IGN);
  mask_stop_signals(SIG_UNBLOCK);
}

void hold_signals_for_exec() {
  mask_stop_signals(SIG_BLOCK);
  if (ignores_hangups()) setenv(kNohupVariable, "1", 1);
}

}  // namespace kalaha
