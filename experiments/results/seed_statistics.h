// What several seeds of one experiment prove. Each seed's figure is taken as a draw from a normal
// distribution, whose spread is known only from those few.
#pragma once

#include <span>

#include "evaluation/matches/statistics.h"

namespace kalaha {

struct Estimate {
  double value = 0;
  /// Half the width of the 95% interval. One seed says nothing of the noise, and gives none.
  std::optional<double> margin;
};

/// Student's t for a 95% interval. `freedom` is at least 1, and need not be whole.
double student_95(double freedom);

/// Of at least one value.
Estimate mean_of(std::span<const double> values);
/// How far the mean of `values` is above that of `base`, by Welch's method, in which the two may
/// differ in spread and in number.
Estimate difference_of(std::span<const double> values, std::span<const double> base);

}  // namespace kalaha
