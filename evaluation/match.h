// Matches: each opening from both seats, many games in lockstep, on all threads.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "agents/agent.h"
#include "env/game_record.h"
#include "evaluation/statistics.h"
#include "support/notify.h"
#include "support/thread_pool.h"

namespace kalaha {

constexpr int kMaxMatchGames = 2'000'000;

/// Indexes into a list of players.
struct Pairing {
  int agent;
  int opponent;
};

struct Tally {
  int wins = 0;
  int draws = 0;
  int losses = 0;

  int games() const { return wins + draws + losses; }
  double points() const { return wins + draws / 2.0; }
  Tally operator+(const Tally& other) const {
    return {wins + other.wins, draws + other.draws, losses + other.losses};
  }
};

/// What one side of a match spent, and what went wrong for it.
struct Conduct {
  double seconds = 0;
  int64_t moves = 0;
  std::map<std::string, int> forfeits;  ///< Games, by reason.

  Conduct& operator+=(const Conduct& other);
};

/// Results are the agent's.
struct Match {
  Pairing pairing;
  std::vector<uint8_t> half_points;  ///< For each pair of games, 0 to 4, in the order of openings.
  Pentanomial results;
  std::array<Tally, 2> by_seat;
  std::array<Conduct, 2> conduct;  ///< Of the agent and of the opponent.
  std::vector<GameRecord> games;   ///< If they were to be kept.

  Tally tally() const { return by_seat[0] + by_seat[1]; }
};

struct MatchSettings {
  int pairs = 1;
  uint64_t seed = 1;
  bool keep_games = false;
  std::optional<Sprt> sprt = std::nullopt;  ///< Ends a match at the pair that decides it.
  Notify progress = ignore_notice;
};

/// The result does not depend on the number of threads, unless a player is timed. With too few
/// openings they are used again, except between two deterministic players, whose match is cut
/// short.
std::vector<Match> play_matches(const Rules& rules, const std::vector<Player>& players,
                                const std::vector<Pairing>& pairings,
                                const std::vector<GameRecord>& openings,
                                const MatchSettings& settings, ThreadPool& pool);

std::vector<Pairing> all_against_all(int players);
std::vector<Pairing> first_against_rest(int players);

}  // namespace kalaha
