// One attempt at one run of a sweep. It has a process of its own, so its faults end no other run.
#pragma once

#include "experiments/results/judgement.h"
#include "support/system/child_process.h"
#include "training/named_files.h"

namespace kalaha {

constexpr std::string_view kLogFileName = "train.log";

/// The command that takes up the run in a folder.
using ResumeCommand = std::function<CommandLine(const Path& run, int threads)>;

struct RunProgress {
  double games = 0;
  double seconds = 0;
};
/// By the last line of its metrics.
RunProgress progress_of(const Path& run);

/// Whether some process is training there.
bool is_in_use(const Path& run);

struct PlannedRun {
  Path path;
  Config config;
  Contents contents;  ///< What the files that it names must hold.
};

/// Trains the run to its limit, from wherever it stands, and judges it. A failure is
/// returned as the judgement. A signal is passed on, and thrown once the run has saved. `watch` is
/// called about once a second.
Judgement attempt_run(const PlannedRun& planned, const Suite& suite, const ResumeCommand& command,
                      const std::function<void()>& watch);

}  // namespace kalaha
