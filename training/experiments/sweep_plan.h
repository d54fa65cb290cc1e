// From a request to the rows of a sweep, each with a whole config that is known to be sound.
#pragma once

#include <functional>

#include "training/config.h"
#include "training/experiments/sweep_request.h"

namespace kalaha {

struct SweepRow {
  std::string name;
  std::string config_name;  ///< As it was given.
  SettingList settings;     ///< The value here of each key that the sweep varies.
  Config config;            ///< With the first seed.
  std::string folder = {};  ///< In the sweep's own, which chooses it.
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

/// Throws InputError, naming the rows, if any would be refused as it starts on this machine: for a
/// file that it names, for a baseline, for its memory, or by `check_device`.
void check_can_run(const SweepPlan& plan, const std::function<void(const Config&)>& check_device);

}  // namespace kalaha
