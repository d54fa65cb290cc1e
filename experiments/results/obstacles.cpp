#include "experiments/results/obstacles.h"

namespace kalaha {
namespace {

/// The two rows that are compared.
struct RowPair {
  const Comparison& comparison;
  const RunGroup& row;
  const RunGroup& base;
  Basis basis;
  std::vector<const ReportedRun*> counted;  ///< Of both.

  template <class Property>
  bool differ_in(Property property) const {
    return std::ranges::any_of(
        counted, [&](const ReportedRun* run) { return property(*run) != property(*counted[0]); });
  }
  template <class Test>
  bool any_run(Test test) const {
    const auto passes = [&](size_t run) { return test(comparison.runs[run]); };
    return std::ranges::any_of(row.runs, passes) || std::ranges::any_of(base.runs, passes);
  }
  bool varies(std::string_view key) const {
    const auto value_in = [&](const RunGroup& group) {
      const auto found = std::ranges::find(group.settings, key, &SettingList::value_type::first);
      return found != group.settings.end() ? found->second : "";
    };
    return value_in(row) != value_in(base);
  }
};

bool lacks_seeds(const RowPair& pair) {
  // A sweep records each failure. Any other run that has not finished may have failed too.
  return pair.any_run([&](const ReportedRun& run) {
    return run.status == Ending::kUnfinished
               ? !pair.comparison.is_sweep
               : run.status != Ending::kFinished && !run.is_measured();
  });
}

bool has_other_suites(const RowPair& pair) {
  return pair.basis == Basis::kSuite &&
         pair.differ_in([](const ReportedRun& run) { return run.judgement.suite; });
}

bool has_other_games(const RowPair& pair) {
  return pair.differ_in([](const ReportedRun& run) { return run.config.game; });
}

bool lacks_figures(const RowPair& pair) {
  return std::ranges::any_of(pair.counted, [&](const ReportedRun* run) {
    return !run->is_as_planned || !run->judgement.has_figure_for(pair.basis);
  });
}

bool has_other_opponents(const RowPair& pair) {
  return pair.basis == Basis::kMatches && pair.differ_in([](const ReportedRun& run) {
    return run.judgement.match.value_or(MatchScore()).opponent;
  });
}

bool has_other_contents(const RowPair& pair) {
  Contents seen;
  return std::ranges::any_of(pair.counted, [&](const ReportedRun* run) {
    seen.insert(run->provenance.contents.begin(), run->provenance.contents.end());
    return !first_change(seen, run->provenance.contents).empty();
  });
}

bool has_other_editions(const RowPair& pair) {
  return pair.differ_in([](const ReportedRun& run) { return run.provenance.tuned_edition; });
}

bool has_other_hardware(const RowPair& pair) {
  std::set<Hardware> all;
  for (const ReportedRun* run : pair.counted) {
    if (run->config.stop.seconds == 0) continue;
    const std::set<Hardware>& used = run->provenance.hardware;
    for (Hardware hardware : used.empty() ? std::set{Hardware()} : used) {
      // What the rows were told to differ in is the experiment.
      if (pair.row.sets_threads || pair.base.sets_threads) hardware.threads = 0;
      if (pair.varies("device") || pair.varies("network.width")) hardware.device = "";
      all.insert(hardware);
    }
  }
  return all.size() > 1;
}

bool has_the_same_runs(const RowPair& pair) {
  const auto weights_of = [&](const RunGroup& group) {
    std::multiset<uint32_t> weights;
    for (const ReportedRun* run : counted_in(pair.comparison, group))
      weights.insert(run->judgement.weights);
    return weights;
  };
  const std::multiset<uint32_t> weights = weights_of(pair.row);
  return !weights.empty() && !weights.contains(0) && weights == weights_of(pair.base) &&
         !pair.differ_in([](const ReportedRun& run) {
           return std::pair(run.config.evaluation.search.name,
                            run.config.evaluation.search.simulations);
         });
}

struct Check {
  bool (*applies)(const RowPair&);
  Obstacle obstacle;
};

constexpr std::array<Check, 9> kChecks = {{
    {lacks_seeds,
     {"seeds missing",
      "a run did not reach its limit, and the others alone would flatter its row"}},
    {has_other_suites, {"another suite", "the runs were not judged on the same positions"}},
    {has_other_games, {"another game", "the runs did not play the same game"}},
    {lacks_figures,
     {"not measured",
      "a run lacks the leading figure for its row's settings at their limit. A sweep of an earlier "
      "release gets its matches when its command is run again"}},
    {has_other_opponents, {"another opponent", "the runs differ in evaluation.reference_opponent"}},
    {has_other_contents,
     {"changed files", "a file that the runs name held different things for each"}},
    {has_other_editions,
     {"another release", "the runs are from releases whose search tuned plays differently"}},
    {has_other_hardware,
     {"other hardware",
      "the runs had a limit in time, and not the same processor, device and threads"}},
    {has_the_same_runs, {"the same runs", "the settings made no difference to any weight"}},
}};

}  // namespace

std::vector<const ReportedRun*> counted_in(const Comparison& comparison, const RunGroup& group) {
  std::vector<const ReportedRun*> finished;
  std::vector<const ReportedRun*> unfinished;
  for (const size_t index : group.runs) {
    const ReportedRun& run = comparison.runs[index];
    if (run.is_measured())
      (run.status == Ending::kUnfinished ? unfinished : finished).push_back(&run);
  }
  return finished.empty() && !comparison.is_sweep ? unfinished : finished;
}

const Obstacle* obstacle_between(const Comparison& comparison, const RunGroup& row,
                                 const RunGroup& base, Basis basis) {
  RowPair pair = {comparison, row, base, basis, counted_in(comparison, row)};
  std::ranges::copy(counted_in(comparison, base), std::back_inserter(pair.counted));
  for (const Check& check : kChecks) {
    if (check.applies(pair)) return &check.obstacle;
  }
  return nullptr;
}

}  // namespace kalaha
