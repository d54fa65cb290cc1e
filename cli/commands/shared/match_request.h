// How `eval` and `tournament` hold their matches.
#pragma once

#include "agents/naming/agent_spec.h"
#include "cli/invocation.h"
#include "evaluation/matches/match.h"
#include "evaluation/matches/openings.h"

namespace kalaha {

struct MatchRequest {
  int games = 0;  ///< For each pairing.
  OpeningChoice openings;
  std::string save;  ///< Empty to keep no games.
  std::optional<Sprt> sprt;
};

/// Plays with progress shown, saves the games, and warns of all that weakens the evidence. After a
/// signal it does the same with the pairs that were finished.
std::vector<Match> run_matches(Invocation& call, const Game& game,
                               const std::vector<Player>& players,
                               const std::vector<Pairing>& pairings, const MatchRequest& request);

}  // namespace kalaha
