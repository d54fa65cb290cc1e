// A sample of the self-play games, spread over the run, for people to look at.
#pragma once

#include "training/run_state.h"

namespace kalaha {

/// Adds to `state.kept_games` those of a round's games that are due, before they are counted.
/// It is for the first rank, whose own games come first.
void keep_some_games(std::span<const FinishedGame> finished, RunState& state);

}  // namespace kalaha
