// What the games of a match count for. Ratings, the sequential test and training all read this.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "env/files/game_record.h"
#include "evaluation/matches/statistics.h"

namespace kalaha {

/// Indexes into a list of players.
struct Pairing {
  int agent;
  int opponent;

  int side(int index) const { return index == 0 ? agent : opponent; }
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
  struct Fault {
    int games = 0;
    std::string first;  ///< What happened in the first of them.
  };

  double seconds = 0;
  int64_t moves = 0;
  std::map<std::string, Fault> faults;  ///< That cost it a game, by kind.

  int forfeits() const;
};

/// Results are the agent's. A forfeit is a lost game, and is counted as a forfeit too.
struct Match {
  Pairing pairing;
  std::vector<uint8_t> half_points;  ///< For each pair of games, 0 to 4, in the order of openings.
  Pentanomial results;
  std::array<Tally, 2> by_seat;
  std::array<Conduct, 2> conduct;  ///< Of the agent and of the opponent.
  int repeats = 0;                 ///< Pairs left out, since they repeated an earlier one.

  Tally tally() const { return by_seat[0] + by_seat[1]; }
  int forfeits() const { return conduct[0].forfeits() + conduct[1].forfeits(); }
};

/// The agent moves first in the first game, and second in the other. Both are over.
struct GamePair {
  std::array<GameRecord, 2> games;
  std::array<int, 2> margins{};  ///< For the agent; anything, after a forfeit.
};

/// Decides which pairs of a match count. Where a player draws lots, each pair is a trial of its
/// own, even if two come out alike. Otherwise a pair that repeats another move for move proves
/// nothing.
class Umpire {
 public:
  /// `may_repeat`: the openings are used again, and no player draws lots.
  Umpire(bool may_repeat, size_t openings) : may_repeat_(may_repeat), openings_(openings) {}

  /// Returns whether the pair was new, and so was added to the match.
  bool count(const GamePair& pair, Match& match);
  /// Whether a whole turn through the openings has brought nothing new.
  bool has_seen_all() const;

 private:
  bool may_repeat_;
  size_t openings_;
  size_t repeats_in_a_row_ = 0;
  std::unordered_set<uint64_t> seen_;
};

/// A line for each kind of forfeit in the match, for a warning. `names` are those of its two sides.
std::vector<std::string> describe_forfeits(const Match& match,
                                           const std::array<std::string, 2>& names);

}  // namespace kalaha
