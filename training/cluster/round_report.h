// What the ranks tell each other after a round, so that all keep the same counts and weights.
#pragma once

#include "training/round.h"

namespace kalaha {

/// Makes the round that of all ranks: their losses and simulations, and their finished games in
/// order of rank, though only this rank's have their samples. If the ranks' weights differ, all
/// take the first rank's.
void merge_with_other_ranks(Round& round, Cluster& cluster);

}  // namespace kalaha
