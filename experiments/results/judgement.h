// How a run ended, and how good it is: what a results table needs of it.
#pragma once

#include "agents/exact/solver.h"
#include "evaluation/truth/coverage.h"
#include "training/reporting/metrics.h"

namespace kalaha {

/// Enough of a suite to tell whether another run was judged on the same one, and what it shows.
struct SuiteMark {
  int positions = 0;
  uint32_t checksum = 0;
  Reach reach = {};
  bool operator==(const SuiteMark& other) const {
    return positions == other.positions && checksum == other.checksum;
  }
};
/// Of a suite as `format_suite` writes it.
SuiteMark mark_of(std::string_view suite_text);
/// Of the one that a run folder keeps, if any.
SuiteMark mark_of_kept_suite(const Path& run);
/// That of the last suite in a run's metrics, for when its file is gone.
Reach latest_reach(const std::vector<Metrics>& metrics);

/// Those on a suite. The last two are of the network without search.
constexpr std::array kMeasures = {"stones_lost", "blunder_rate", "alone_stones_lost",
                                  "alone_blunder_rate"};

/// Against the config's reference opponent.
struct MatchScore {
  std::string opponent;
  int games = 0;
  double score = 0;
  Interval interval = {};
};

struct Judgement {
  int64_t games = 0;  ///< That the model had played.
  SuiteMark suite = {};
  std::optional<std::array<double, kMeasures.size()>> figures = {};
  std::optional<MatchScore> match = {};
  uint32_t weights = 0;      ///< The model's checksum; 0 if it is not known.
  std::string failure = {};  ///< Why the run did not reach its limit.
  bool diverged = false;     ///< Then another attempt would end the same.
  /// Tells the call of `sweep` that failed from later ones, which try again.
  std::string attempt = {};

  bool has_figure_for(Basis basis) const {
    return basis == Basis::kSuite ? figures.has_value() : match.has_value();
  }
};

/// Measures the run's model as `eval` does: on the suite, and unless that covers the game, in a
/// match. Throws RunError if the opponent forfeits, since such a score says nothing of the model.
Judgement judge(const Path& run, const Config& config, const Suite& suite,
                const SolverResources& resources);

/// From the last evaluation in the metrics, whose suite `kept` marks.
Judgement latest_judgement(const Config& config, const std::vector<Metrics>& metrics,
                           SuiteMark kept);
/// The reverse: puts the figures into the run's last line, so that its curves end at them.
void write_into(Metrics& last, const Judgement& judgement, SuiteMark kept);

}  // namespace kalaha
