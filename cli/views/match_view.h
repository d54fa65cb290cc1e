// The results of matches, as `eval`, `tournament` and `train` show them.
#pragma once

#include "agents/agent.h"
#include "cli/json.h"
#include "evaluation/matches/evidence.h"

namespace kalaha {

std::string percent(double share);
/// `12.0% to 19.5%`.
std::string percent(Interval interval);
/// `+120`, or `>+500` for a bound.
std::string elo_text(const Rating& rating);
/// The interval of a rating that has both ends.
std::string interval_text(const Rating& rating);

/// One row for each opponent of the first player.
void print_matches(const std::vector<Player>& players, const std::vector<Match>& matches);

}  // namespace kalaha
