#include "training/reporting/reported_run.h"

#include "support/numbers.h"
#include "support/text.h"
#include "training/reporting/doubts.h"
#include "training/reporting/judgement_file.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

constexpr uint64_t kMaxMetricsBytes = uint64_t{1} << 30;
/// Of each kind, with and without an evaluation, for all runs together and at least for each.
constexpr size_t kLinesInAReport = 8000;
constexpr size_t kFewestLines = 4;

/// The rate is 0 once a limit is reached. A run with no limit is as finished as it will ever be.
bool has_reached_its_limit(const Config& config, const Metrics& last) {
  return config.stop == Limits() || last.find("learning_rate") == 0 ||
         (config.stop.games > 0 && last.find("games") >= double(config.stop.games));
}

}  // namespace

ReportedRun assess_run(std::string name, const Path& folder, Config config,
                       std::vector<Metrics> metrics) {
  ReportedRun run = {std::move(name), std::move(config), std::move(metrics)};
  run.suite = mark_of_kept_suite(folder);
  if (run.suite.positions == 0) run.suite.reach = latest_reach(run.metrics);
  run.provenance = read_provenance(folder);
  const Metrics last = run.metrics.empty() ? Metrics() : run.metrics.back();
  const std::optional<Judgement> kept = read_judgement(folder, run.config.game);
  // The run may have been trained on since.
  const bool holds = kept && double(kept->games) >= last.find("games").value_or(0);
  run.judgement = holds ? *kept : latest_judgement(run.config, run.metrics, run.suite);
  if (holds && !run.metrics.empty()) write_into(run.metrics.back(), *kept, run.suite);
  if (holds || (!run.metrics.empty() && has_reached_its_limit(run.config, last)))
    run.status = RunStatus::kFinished;

  if (const std::string& failure = run.judgement.failure; !failure.empty()) {
    run.status = failure.starts_with(kNotFinite) ? RunStatus::kDiverged : RunStatus::kFailed;
    run.warnings = {failure};
    return run;
  }
  for (size_t i = 0; i < run.metrics.size() && run.warnings.empty(); ++i) {
    const std::string doubt = divergence_in(run.config, run.metrics[i]);
    if (doubt.empty()) continue;
    run.warnings = {doubt};
    if (run.status == RunStatus::kFinished) run.status = RunStatus::kDiverged;
  }
  if (const std::string doubt = idleness_in(run.config, last); !doubt.empty())
    run.warnings.push_back(doubt);
  if (run.status == RunStatus::kFinished && run.is_measured() && run.config.stop != Limits() &&
      double(run.judgement.games) < last.find("games")) {
    run.is_as_planned = false;
    run.warnings.push_back(fmt::format("its last whole measure was at {} games, before its end",
                                       with_commas(run.judgement.games)));
  }
  return run;
}

ReportedRun read_run(const Path& folder, const Notify& warn, const Config* planned) {
  const Path file = folder / kMetricsFileName;
  std::string text = path_exists(file) ? read_file(file, kMaxMetricsBytes) : "";
  const bool has_own_config = planned == nullptr || path_exists(folder / kConfigFileName) ||
                              !checkpoints_in(folder).empty();
  const std::string yaml = has_own_config ? read_run_config(folder) : to_yaml(*planned);
  // A checkpoint has a copy of both.
  const std::optional<RunState> saved =
      yaml.empty() || text.empty() ? newest_checkpoint(folder) : std::nullopt;
  if (saved && text.empty()) text = saved->metrics;
  Config config = config_of_run(folder, yaml, saved ? &saved->config : planned, warn);
  std::string name = folder.lexically_normal().string();
  if (name.size() > 1 && name.ends_with('/')) name.pop_back();
  return assess_run(name, folder, std::move(config), parse_metrics(decode_text(text), show(file)));
}

void thin_metrics(std::vector<Metrics>& metrics, size_t runs) {
  const size_t most = std::max(kFewestLines, kLinesInAReport / runs);
  if (metrics.size() <= most) return;
  const auto is_evaluation = [](const Metrics& line) {
    return std::ranges::any_of(line.values, [](const auto& entry) {
      return entry.first.starts_with("score/") || entry.first.starts_with("blunder_rate/");
    });
  };
  const auto evaluations = size_t(std::ranges::count_if(metrics, is_evaluation));
  const std::array counts = {metrics.size() - evaluations, evaluations};
  std::array left = counts;
  std::vector<Metrics> kept;
  double games_before = 0;
  for (Metrics& line : metrics) {
    const auto kind = size_t(is_evaluation(line));
    const double games = line.find("games").value_or(0);
    line.add("games_in_line", games - std::exchange(games_before, games));
    if (--left[kind] % ((counts[kind] - 1) / most + 1) == 0) kept.push_back(std::move(line));
  }
  metrics = std::move(kept);
}

}  // namespace kalaha
