#include "experiments/results/reported_run.h"

#include "experiments/results/judgement_file.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/reporting/warnings.h"
#include "training/storage/run_folder.h"
#include "training/storage/status.h"

namespace kalaha {
namespace {

constexpr uint64_t kMaxMetricsBytes = uint64_t{1} << 30;
/// Of each kind, with and without an evaluation, for all runs together and at least for each.
constexpr size_t kLinesInAReport = 8000;
constexpr size_t kFewestLines = 4;

/// A run with no limit is as finished as it will ever be.
bool has_finished(const Config& config, const std::optional<RunStatus>& status,
                  const Metrics& last) {
  if (config.stop == Limits()) return true;
  if (status) return status->state == RunStatus::kFinished;
  // Runs from before status.json show it by their rate, which is 0 once a limit is reached.
  return last.find("learning_rate") == 0 ||
         (config.stop.games > 0 && last.find("games") >= double(config.stop.games));
}

/// Only for a gated network does the config tell.
std::optional<size_t> count_parameters(const Path& folder, const Config& config) {
  if (config.network.is_gated()) return count_weights(gated_layout(config.game, config.network));
  try {
    return load_model(folder).weights.size();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

ReportedRun assess_run(std::string name, const Path& folder, Config config,
                       std::vector<Metrics> metrics) {
  ReportedRun run = {std::move(name), std::move(config), std::move(metrics)};
  run.suite = mark_of_kept_suite(folder);
  if (run.suite.positions == 0) run.suite.reach = latest_reach(run.metrics);
  run.provenance = read_provenance(folder);

  const std::optional<RunStatus> status = read_status(folder);
  const Metrics last = run.metrics.empty() ? Metrics() : run.metrics.back();
  const std::optional<Judgement> kept = read_judgement(folder, run.config.game);
  // The run may have been trained on since.
  const bool holds = kept && double(kept->games) >= last.find("games").value_or(0);
  run.judgement = holds ? *kept : latest_judgement(run.config, run.metrics, run.suite);
  if (holds && !run.metrics.empty()) write_into(run.metrics.back(), *kept, run.suite);
  if (holds || (!run.metrics.empty() && has_finished(run.config, status, last)))
    run.status = Ending::kFinished;

  if (const std::string& failure = run.judgement.failure; !failure.empty()) {
    run.status = run.judgement.diverged ? Ending::kDiverged : Ending::kFailed;
    run.warnings = {failure};
    return run;
  }
  for (size_t i = 0; i < run.metrics.size() && run.warnings.empty(); ++i) {
    const std::string warning = divergence_in(run.config, run.metrics[i]);
    if (warning.empty()) continue;
    run.warnings = {warning};
    if (run.status == Ending::kFinished) run.status = Ending::kDiverged;
  }
  if (status && !status->cause.empty()) run.warnings.push_back(status->cause);
  if (const std::string warning = idleness_in(run.config, last); !warning.empty())
    run.warnings.push_back(warning);
  if (run.status == Ending::kFinished && run.is_measured() && run.config.stop != Limits() &&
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
  const Config config = config_of_run(folder, yaml, saved ? &saved->config : planned, warn);
  std::string name = folder.lexically_normal().string();
  if (name.size() > 1 && name.ends_with('/')) name.pop_back();
  ReportedRun run = assess_run(name, folder, config, parse_metrics(decode_text(text), show(file)));
  run.parameters = count_parameters(folder, config);
  return run;
}

void thin_metrics(std::vector<Metrics>& metrics, size_t runs) {
  const size_t most = std::max(kFewestLines, kLinesInAReport / runs);
  if (metrics.size() <= most) return;
  const auto evaluations =
      size_t(std::ranges::count(metrics, Metrics::kEvaluation, &Metrics::kind));
  const std::array counts = {metrics.size() - evaluations, evaluations};
  std::array left = counts;
  std::vector<Metrics> kept;
  double games_before = 0;
  for (Metrics& line : metrics) {
    const size_t kind = line.kind;
    const double games = line.find("games").value_or(0);
    line.add("games_in_line", games - std::exchange(games_before, games));
    if (--left[kind] % ((counts[kind] - 1) / most + 1) == 0) kept.push_back(std::move(line));
  }
  metrics = std::move(kept);
}

}  // namespace kalaha
