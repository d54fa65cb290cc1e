#include "experiments/results/results.h"

namespace kalaha {
namespace {

using Counted = std::vector<const ReportedRun*>;
using Figure = std::function<std::optional<double>(const Judgement&)>;

std::vector<double> figures_of(const Counted& runs, const Figure& figure) {
  std::vector<double> figures;
  for (const ReportedRun* run : runs) {
    if (const std::optional<double> value = figure(run->judgement)) figures.push_back(*value);
  }
  return figures;
}

/// `base` is empty if the row is not to be compared. `good` is the sign of a difference for the
/// better, or 0 if the measure decides nothing.
MeasuredResult measure(const Counted& runs, const Counted& base, int good, const Figure& figure) {
  const std::vector<double> own = figures_of(runs, figure);
  const std::vector<double> theirs = figures_of(base, figure);
  MeasuredResult result;
  if (own.empty()) return result;
  result.mean = mean_of(own);
  if (theirs.empty()) return result;
  const auto [difference, margin] = result.difference.emplace(difference_of(own, theirs));
  if (!margin || good == 0) return result;
  // Means of the same figures in another order can differ in their last bits.
  const bool is_noise = std::abs(difference) <= *margin + 1e-12;
  result.verdict = is_noise ? "within noise" : good * difference > 0 ? "better" : "worse";
  return result;
}

std::optional<double> mean_total(const Counted& runs, std::string_view metric) {
  std::vector<double> totals;
  for (const ReportedRun* run : runs) {
    if (!run->metrics.empty()) totals.push_back(run->metrics.back().find(metric).value_or(0));
  }
  return totals.empty() ? std::nullopt : std::optional(mean_of(totals).value);
}

ResultRow row_of(const Comparison& comparison, const RunGroup& group, Basis basis) {
  const Counted runs = counted_in(comparison, group);
  ResultRow row = {
      group, comparison.runs[group.runs.at(0)].config.game, {}, static_cast<int>(runs.size())};
  for (const size_t index : group.runs) {
    const ReportedRun& run = comparison.runs[index];
    row.folders.push_back(run.name);
    if (run.parameters) row.parameters = run.parameters;
    row.statuses[size_t(run.status)] += 1;
    for (const std::string& warning : run.warnings)
      row.warnings.push_back(fmt::format("seed {}: {}", run.config.seed, warning));
  }
  if (runs.empty()) return row;
  row.reach = runs[0]->judgement.suite.reach;
  row.opponent = runs[0]->judgement.match.value_or(MatchScore()).opponent;

  Counted base;
  if (const RunGroup& first = comparison.groups[0]; &group != &first) {
    row.obstacle = obstacle_between(comparison, group, first, basis);
    if (row.obstacle == nullptr) base = counted_in(comparison, first);
  }
  const bool one_suite = std::ranges::all_of(base, [&](const ReportedRun* run) {
    return run->judgement.suite == runs[0]->judgement.suite;
  });
  for (size_t i = 0; i < kMeasures.size(); ++i) {
    row.measures[i] =
        measure(runs, one_suite ? base : Counted(), basis == Basis::kSuite ? -1 : 0,
                [&](const Judgement& judgement) {
                  return judgement.figures ? std::optional((*judgement.figures)[i]) : std::nullopt;
                });
  }
  row.score =
      measure(runs, basis == Basis::kMatches ? base : Counted(), 1, [](const Judgement& judgement) {
        return judgement.match ? std::optional(judgement.match->score) : std::nullopt;
      });
  row.games = mean_total(runs, "games");
  row.simulations = mean_total(runs, "simulations");
  row.seconds = mean_total(runs, "seconds");
  return row;
}

/// Before any run is measured, the suite of their curves tells what it will be.
Basis basis_of(const Comparison& comparison) {
  for (const RunGroup& group : comparison.groups) {
    if (const Counted runs = counted_in(comparison, group); !runs.empty())
      return basis_for(runs[0]->config.game, runs[0]->judgement.suite.reach);
  }
  const ReportedRun& first = comparison.runs.at(0);
  return basis_for(first.config.game, first.suite.reach);
}

}  // namespace

Results results_of(const Comparison& comparison) {
  Results results = {{}, basis_of(comparison)};
  for (const RunGroup& group : comparison.groups)
    results.rows.push_back(row_of(comparison, group, results.basis));
  for (const RunGroup& group : comparison.groups) {
    results.simulations.insert(
        comparison.runs[group.runs.at(0)].config.evaluation.search.simulations);
    for (const ReportedRun* run : counted_in(comparison, group)) {
      if (run->judgement.figures) results.positions.insert(run->judgement.suite.positions);
      if (run->judgement.match) results.match_games.insert(run->judgement.match->games);
    }
  }
  return results;
}

}  // namespace kalaha
