// The folder of a sweep: its plan, a folder for each row with a run for each seed, and its results.
#pragma once

#include <map>

#include "experiments/results/comparison.h"
#include "experiments/sweeps/stored_plan.h"
#include "support/system/locks.h"

namespace kalaha {

/// Any number of processes may work in one at the same time.
class SweepFolder {
 public:
  /// Makes the folder, or takes up the sweep in it, to which `plan` may add rows and seeds. Throws
  /// InputError if it holds a run, or a sweep with anything that `plan` lacks, or one whose named
  /// files have changed. `note` hears of a wait for another process.
  SweepFolder(const Path& path, SweepPlan plan, Notify note = ignore_notice);

  const Path& path() const { return path_; }
  const SweepPlan& plan() const { return plan_; }
  const NamedLocks& locks() const { return locks_; }

  /// Keeps how a run ended. If that cannot be written, the run has failed, as `publish` will say.
  /// Any thread may call this.
  void record(const Path& run, const Judgement& judgement);

  /// Writes the report and the tables from the runs as they stand, and returns what they show.
  Comparison publish(ThreadPool& pool, const Notify& warn) const;

 private:
  void while_locked(const std::function<void()>& work) const;

  Path path_;
  SweepPlan plan_;
  NamedLocks locks_;
  Notify note_;
  std::mutex mutex_;
  std::map<Path, std::string> unrecorded_;  ///< Failures, by run.
};

}  // namespace kalaha
