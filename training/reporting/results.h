// The results of a comparison: for each group, means over its seeds, and how it differs from the
// first.
#pragma once

#include "evaluation/seed_statistics.h"
#include "training/reporting/comparison.h"

namespace kalaha {

struct MeasuredResult {
  std::optional<Estimate> mean;
  std::optional<Estimate> difference;  ///< From the first row, if both had the same suite.

  /// `better`, `worse` or `within noise`; empty if the difference has no interval.
  std::string verdict() const;
};

struct ResultRow {
  RunGroup group;
  std::vector<std::string> folders;
  int seeds = 0;  ///< How many runs are in the means.
  std::array<MeasuredResult, kMeasures.size()> measures = {};
  std::optional<double> games = {};
  std::optional<double> simulations = {};
  std::optional<double> seconds = {};
  std::array<int, 4> statuses = {};  ///< How many runs have each RunStatus.
  bool has_other_suite = false;      ///< Than the first row, or its runs than each other.
  std::vector<std::string> warnings = {};
};

struct Results {
  std::vector<ResultRow> rows;
  std::string basis;  ///< Such as "on 6,000 solved positions, with 64 simulations a move".
};

/// A run that finished counts, also if it diverged: leaving out the bad ones would flatter a row.
Results results_of(const Comparison& comparison);

}  // namespace kalaha
