// What the ranks tell each other after a round, so that all keep the same counts and weights.
#pragma once

#include "training/run_state.h"

namespace kalaha {

/// Adds all ranks' work to the progress, in one order. Returns this rank's finished games, less any
/// past the run's limit. If the ranks' `learned` weights differ, all take the first rank's.
std::vector<const FinishedGame*> count_round(RunState& state, const std::vector<Shard>& shards,
                                             LearnerState& learned, const Losses& losses,
                                             Cluster& cluster);

}  // namespace kalaha
