// One Elo rating for each player of a tournament, from all of its matches together.
#pragma once

#include "evaluation/match.h"

namespace kalaha {

/// The maximum-likelihood ratings of the Bradley-Terry model, with the last player at 0. The
/// matches must connect all players. An end of an interval is missing if no result limits it.
std::vector<Rating> rate_players(int players, const std::vector<Match>& matches);

}  // namespace kalaha
