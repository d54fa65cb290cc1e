// From a request to the rows of a sweep, each with a whole config that is known to be sound.
#pragma once

#include <functional>

#include "experiments/sweeps/sweep_request.h"
#include "training/named_files.h"
#include "training/storage/memory_check.h"

namespace kalaha {

struct SweepRow {
  std::string name;
  std::string config_name;  ///< As it was given.
  SettingList settings;     ///< The value here of each key that the sweep varies.
  Config config;            ///< With the first seed.
  std::string folder = {};  ///< In the sweep's own, which chooses it.
  /// What the files that it names held when it joined the sweep.
  std::optional<Contents> contents = {};
  Footprint footprint = {};  ///< On this machine. It is not stored.
};

struct SweepPlan {
  std::vector<SweepRow> rows;
  int seeds = 0;

  size_t runs() const { return rows.size() * size_t(seeds); }
};

/// Gives the text of the config that has this name.
using ReadConfig = std::function<std::string(const std::string&)>;

/// Throws one InputError with all mistakes, or at once if there are too many runs.
SweepPlan plan_sweep(const SweepRequest& request, const ReadConfig& read_config);

/// Throws InputError if two rows would be the same experiment, because they differ only in keys
/// that have no effect.
void check_keys_have_effect(const SweepPlan& plan);

/// Gives each row its `contents` and `footprint`. Throws InputError, naming the rows, if any would
/// be refused as it starts on this machine: for a file that it names, a baseline, its memory or its
/// device.
void settle_on_this_machine(SweepPlan& plan, const MakeLearner& make_learner);

/// Bytes for one of the row's runs, with the fewest threads that it may get.
uint64_t memory_needed(const SweepRow& row);

}  // namespace kalaha
