// Matches: each opening from both seats, many games in lockstep, on all threads.
#pragma once

#include <optional>
#include <vector>

#include "agents/agent.h"
#include "evaluation/matches/evidence.h"
#include "evaluation/matches/openings.h"
#include "support/notify.h"
#include "support/thread_pool.h"

namespace kalaha {

constexpr int kMaxMatchGames = 2'000'000;

struct MatchSettings {
  int pairs = 1;
  uint64_t seed = 1;
  std::optional<Sprt> sprt = std::nullopt;  ///< Ends a match at the pair that decides it.
  Notify progress = ignore_notice;
  /// Gets the pairs that count, with the number of their pairing. One thread calls it at a time.
  std::function<void(size_t pairing, std::span<const GamePair> pairs)> keep = nullptr;
};

/// The result does not depend on the number of threads, unless a player is timed. With too few
/// openings they are used again, for as long as that gives evidence. The matches take turns, so
/// after a stop, which keeps those that have a finished pair, each has had its share of the time.
std::vector<Match> play_matches(const Rules& rules, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings,
                                const std::vector<GameRecord>& openings,
                                const MatchSettings& settings, ThreadPool& pool);

/// Makes the openings and plays from them. `warn` hears of what weakens the evidence: forfeits,
/// and fewer openings than pairs.
std::vector<Match> hold_matches(const Game& game, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings, const OpeningChoice& choice,
                                const MatchSettings& settings, ThreadPool& pool,
                                const Notify& warn = ignore_notice);

/// An odd number is rounded up.
int pairs_for(int games, const Notify& warn);

std::vector<Pairing> all_against_all(int players);
std::vector<Pairing> first_against_rest(int players);

}  // namespace kalaha
