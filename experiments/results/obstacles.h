// Why two rows of a results table cannot be compared, though both have figures.
#pragma once

#include "experiments/results/comparison.h"

namespace kalaha {

struct Obstacle {
  const char* name;  ///< For the verdict's cell.
  const char* explanation;
};

/// The runs of a row that are in its means. Unfinished ones count only where a row has no others,
/// and never in a sweep.
std::vector<const ReportedRun*> counted_in(const Comparison& comparison, const RunGroup& group);

/// The first reason why a difference between the rows could be due to anything but their settings
/// and chance. Null if there is none.
const Obstacle* obstacle_between(const Comparison& comparison, const RunGroup& row,
                                 const RunGroup& base, Basis basis);

}  // namespace kalaha
