// Runs side by side: which are seeds of one experiment, and what tells the others apart.
#pragma once

#include "experiments/results/reported_run.h"

namespace kalaha {

struct RunGroup {
  std::string name;
  std::string config;    ///< As a sweep was given it; empty for other runs.
  SettingList settings;  ///< Those in which the groups differ.
  std::vector<size_t> runs;
  bool sets_threads = false;  ///< A sweep gave it a number of threads on purpose.
};

struct Comparison {
  std::vector<ReportedRun> runs;
  std::vector<RunGroup> groups;
  /// Its table then has only what the sweep has measured, and no figure of a run under way.
  bool is_sweep = false;
};

/// Runs with the same settings and different seeds form one group. It is named by the settings in
/// which the groups differ, and by its folders where those do not tell it apart.
Comparison group_by_seed(std::vector<ReportedRun> runs);

/// Whether the key says how a run was carried out, and not what was tried.
bool is_incidental(const std::string& key);
/// `key=value, key=value`.
std::string describe(const SettingList& settings);

}  // namespace kalaha
