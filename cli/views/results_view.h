// The results table, as `sweep` and `report` print it.
#pragma once

#include "experiments/results/results.h"

namespace kalaha {

void print_results(const Results& results);

}  // namespace kalaha
