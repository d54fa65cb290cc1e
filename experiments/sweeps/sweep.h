// Works through a sweep's runs. Several processes may do so at once: each takes the next free run.
#pragma once

#include "agents/exact/solver.h"
#include "experiments/sweeps/attempt.h"
#include "experiments/sweeps/schedule.h"
#include "experiments/sweeps/sweep_folder.h"
#include "training/cluster/launcher.h"

namespace kalaha {

struct SweepWorker {
  std::vector<Stage> stages;
  ResumeCommand command;
  SolverResources resources;  ///< For the suites that the runs are measured on.
  /// A task of an array leaves when no run is free. Any other waits for those that others have.
  std::optional<JobArray> array = {};
  Notify announce = ignore_notice;  ///< Gets a line for each run that ends.
  Notify progress = ignore_notice;
};

/// A run that fails is recorded so, and the rest go on. A later call tries it again, unless it
/// diverged. After a signal, the runs under way are saved.
void work_through(SweepFolder& folder, const SweepWorker& worker);

}  // namespace kalaha
