#include "training/reporting/results.h"

#include <set>

#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

using Counted = std::vector<const ReportedRun*>;

/// Unfinished runs count only where a group has no others, and never in a sweep.
Counted counted_in(const Comparison& comparison, const RunGroup& group) {
  Counted finished;
  Counted unfinished;
  for (const size_t index : group.runs) {
    const ReportedRun& run = comparison.runs[index];
    if (run.judgement.figures)
      (run.status == RunStatus::kUnfinished ? unfinished : finished).push_back(&run);
  }
  return finished.empty() && !comparison.is_sweep ? unfinished : finished;
}

std::vector<double> figures_of(const Counted& runs, size_t measure) {
  std::vector<double> figures;
  for (const ReportedRun* run : runs) {
    if (run->judgement.figures) figures.push_back((*run->judgement.figures)[measure]);
  }
  return figures;
}

std::optional<double> mean_total(const Counted& runs, std::string_view metric) {
  std::vector<double> totals;
  for (const ReportedRun* run : runs) {
    if (!run->metrics.empty()) totals.push_back(run->metrics.back().find(metric).value_or(0));
  }
  return totals.empty() ? std::nullopt : std::optional(mean_of(totals).value);
}

bool all_have(const Counted& runs, SuiteMark suite) {
  return std::ranges::all_of(runs,
                             [&](const ReportedRun* run) { return run->judgement.suite == suite; });
}

/// `base` is empty for the first row.
ResultRow row_of(const Comparison& comparison, const RunGroup& group, const Counted& base) {
  const Counted runs = counted_in(comparison, group);
  ResultRow row = {group, {}, static_cast<int>(runs.size())};
  for (const size_t index : group.runs) {
    const ReportedRun& run = comparison.runs[index];
    row.folders.push_back(run.name);
    row.statuses[size_t(run.status)] += 1;
    for (const std::string& warning : run.warnings)
      row.warnings.push_back(fmt::format("seed {}: {}", run.config.seed, warning));
  }
  if (runs.empty()) return row;
  const SuiteMark suite = runs[0]->judgement.suite;
  row.has_other_suite = !all_have(runs, suite) || !all_have(base, suite);
  for (size_t i = 0; i < kMeasures.size(); ++i) {
    row.measures[i].mean = mean_of(figures_of(runs, i));
    if (!base.empty() && !row.has_other_suite)
      row.measures[i].difference = difference_of(figures_of(runs, i), figures_of(base, i));
  }
  row.games = mean_total(runs, "games");
  row.simulations = mean_total(runs, "simulations");
  row.seconds = mean_total(runs, "seconds");
  return row;
}

std::string basis_of(const Comparison& comparison) {
  std::set<int> positions;
  std::set<int> simulations;
  for (const ReportedRun& run : comparison.runs) {
    if (run.judgement.figures) positions.insert(run.judgement.suite.positions);
    simulations.insert(run.config.evaluation.search.simulations);
  }
  return fmt::format("on {}solved positions, with {} a move",
                     positions.size() == 1 ? with_commas(*positions.begin()) + " " : "",
                     simulations.size() == 1 ? with_commas(*simulations.begin()) + " simulations"
                                             : "each row's evaluation.simulations");
}

}  // namespace

std::string MeasuredResult::verdict() const {
  if (!difference || !difference->margin) return "";
  // Means of the same figures in another order can differ in their last bits.
  if (std::abs(difference->value) <= *difference->margin + 1e-12) return "within noise";
  return difference->value < 0 ? "better" : "worse";
}

Results results_of(const Comparison& comparison) {
  Results results = {{}, basis_of(comparison)};
  const Counted base = counted_in(comparison, comparison.groups.at(0));
  for (const RunGroup& group : comparison.groups)
    results.rows.push_back(row_of(comparison, group, results.rows.empty() ? Counted() : base));
  return results;
}

}  // namespace kalaha
