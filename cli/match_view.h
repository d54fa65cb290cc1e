// What `eval`, `tournament` and `train` share: setting up matches, and showing their results.
#pragma once

#include "cli/invocation.h"
#include "cli/json.h"
#include "evaluation/match.h"
#include "evaluation/openings.h"

namespace kalaha {

struct MatchRequest {
  int games = 0;  ///< For each pairing.
  OpeningChoice openings;
  std::string save;  ///< Empty to keep no games.
  std::optional<Sprt> sprt;
};

/// Plays with progress shown, warns of too few openings and of forfeits, and saves the games.
std::vector<Match> hold_matches(Invocation& call, const Game& game,
                                const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings, const MatchRequest& request);

std::string percent(double share);
/// `+120`, or `>+500` for a bound.
std::string elo_text(const Rating& rating);
std::string interval_text(const Rating& rating);

/// Adds `elo`, `elo_low`, `elo_high` and `bound` to `object`.
void add_rating(const Rating& rating, Json& object);
Json matches_json(const std::vector<Player>& players, const std::vector<Match>& matches);

/// One row for each opponent of the first player.
void print_matches(const std::vector<Player>& players, const std::vector<Match>& matches);

}  // namespace kalaha
