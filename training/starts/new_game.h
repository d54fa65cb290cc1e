// Where a game of self-play starts.
#pragma once

#include "training/config.h"
#include "training/self_play.h"

namespace kalaha {

/// A game after its random opening, or now and then from one of `weak_spots`.
GameInFlight new_game(const Config& config, std::span<const GameInFlight::Head> weak_spots,
                      Random random);

}  // namespace kalaha
