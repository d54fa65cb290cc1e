#include "experiments/gather.h"

#include "experiments/results/judgement_file.h"
#include "experiments/sweeps/stored_plan.h"

namespace kalaha {

static ReportedRun read_run_of(const Path& sweep, const SweepRow& row, int index,
                               const Notify& warn) {
  const Path folder = fresh_run_path(sweep, row, index).lexically_normal();
  ReportedRun run = {folder.string(), run_config(row, index)};
  if (!is_folder(folder)) return run;
  const Config config = run.config;
  const SettingList planned = list_settings(config);
  try {
    run = read_run(folder, warn, &config);
  } catch (const InputError& error) {
    run.status = Ending::kFailed;
    run.warnings = {error.what()};
  }
  if (!path_exists(folder / kJudgementFileName) && run.status != Ending::kFailed)
    run.status = Ending::kUnfinished;
  for (size_t i = 0; const auto& setting : list_settings(run.config)) {
    if (setting == planned[i++] || is_incidental(setting.first)) continue;
    run.warnings.push_back("the run has since been changed to " + describe({setting}));
    run.is_as_planned = false;
  }
  return run;
}

Comparison read_comparison(const std::vector<Path>& folders, ThreadPool& pool, const Notify& warn) {
  std::vector<std::function<ReportedRun()>> readers;
  Comparison comparison;
  for (const Path& folder : folders) {
    if (!holds_sweep(folder)) {
      readers.emplace_back([&] { return read_run(folder, warn); });
      continue;
    }
    const SweepPlan plan = read_plan(folder);
    comparison.is_sweep = folders.size() == 1;
    for (const SweepRow& row : plan.rows) {
      comparison.groups.push_back(
          {row.name, row.config_name, row.settings, {}, row.config.threads > 0});
      for (int run = 0; run < plan.seeds; ++run) {
        comparison.groups.back().runs.push_back(readers.size());
        readers.emplace_back([&, row, run] { return read_run_of(folder, row, run, warn); });
      }
    }
  }
  comparison.runs.resize(readers.size());
  pool.run(static_cast<int>(readers.size()), [&](int i, int /*worker*/) {
    comparison.runs[i] = readers[i]();
    thin_metrics(comparison.runs[i].metrics, readers.size());
  });
  if (comparison.is_sweep) return comparison;
  return group_by_seed(std::move(comparison.runs));
}

}  // namespace kalaha
