// The results of a comparison: each group's means over its seeds, and its lead on the first.
#pragma once

#include "experiments/results/obstacles.h"
#include "experiments/results/seed_statistics.h"

namespace kalaha {

struct MeasuredResult {
  std::optional<Estimate> mean;
  std::optional<Estimate> difference;  ///< From the first row, if nothing is in the way.
  /// `better`, `worse` or `within noise`. Empty if the difference has no interval, or if the
  /// measure is not of the kind that the results rest on.
  std::string verdict;
};

struct ResultRow {
  RunGroup group;
  Game game;
  std::vector<std::string> folders = {};
  int seeds = 0;                                               ///< How many runs are in the means.
  std::array<MeasuredResult, kMeasures.size()> measures = {};  ///< On the suite.
  MeasuredResult score = {};                                   ///< Against `opponent`.
  Reach reach = {};
  std::string opponent = {};
  const Obstacle* obstacle = nullptr;  ///< To comparing it with the first row.
  std::optional<size_t> parameters = {};
  std::optional<double> games = {};
  std::optional<double> simulations = {};
  std::optional<double> seconds = {};
  std::array<int, 4> statuses = {};  ///< How many runs have each Ending.
  std::vector<std::string> warnings = {};

  const MeasuredResult& lead(Basis basis) const {
    return basis == Basis::kSuite ? measures[0] : score;
  }
};

struct Results {
  std::vector<ResultRow> rows;
  Basis basis;  ///< That of the first row's game, since the others are compared with it.
  // Each value that a run in the means has:
  std::set<int> positions = {};
  std::set<int> match_games = {};
  std::set<int> simulations = {};
};

/// A run that finished counts, also if it diverged: leaving out the bad ones would flatter a row.
Results results_of(const Comparison& comparison);

}  // namespace kalaha
