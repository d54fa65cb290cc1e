// Reads runs and sweeps from their folders, to be compared.
#pragma once

#include "experiments/results/comparison.h"

namespace kalaha {

/// Each folder is a run or a sweep. One sweep by itself keeps its own rows.
Comparison read_comparison(const std::vector<Path>& folders, ThreadPool& pool, const Notify& warn);

}  // namespace kalaha
