// One Elo rating for each player of a tournament, from all of its matches together.
#pragma once

#include "evaluation/matches/evidence.h"

namespace kalaha {

struct JointRating {
  /// An end is missing if no result limits it. Nothing if no matches link the player to the last.
  std::optional<Rating> rating;
  double fit = 0;  ///< For ranking, where the rating may be a mere bound.
};

/// The maximum-likelihood ratings of the Bradley-Terry model, with the last player at 0. A player
/// whose one link to the last is their own match gets that match's interval.
std::vector<JointRating> rate_players(int players, const std::vector<Match>& matches);

}  // namespace kalaha
