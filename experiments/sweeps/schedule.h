// How many of a sweep's runs go on at once, and with how many threads.
#pragma once

#include "experiments/sweeps/sweep_plan.h"

namespace kalaha {

struct Capacity {
  int cores = 1;
  uint64_t memory = UINT64_MAX;
  int jobs = 0;   ///< Runs at once that the user asked for; 0 for auto.
  int tasks = 1;  ///< Processes that share the sweep, each with as much.
};

/// Rows that are trained together. Those with a limit in time get a stage to themselves.
struct Stage {
  std::vector<size_t> rows;
  bool is_timed = false;
  int jobs = 1;
  int threads = 1;  ///< For a run whose config leaves it open.
};

/// Runs that are limited in games go side by side, which wastes the least. Timed ones go one at a
/// time unless the user asks for more, and never with more threads in all than there are cores.
std::vector<Stage> schedule(const SweepPlan& plan, const Capacity& capacity);

}  // namespace kalaha
