// Games as a learner for one player wants them: the opponent is a part of the environment.
#pragma once

#include <optional>
#include <vector>

#include "agents/agent.h"
#include "env/files/game_record.h"

namespace kalaha {

struct SparringSettings {
  std::optional<int> seat = 0;  ///< The learner's. With none, each game draws lots for it.
  int opening = 0;              ///< Random moves, by either player, before the game is theirs.
  int most_steps = 0;  ///< A game is cut off after so many of the learner's moves; 0 for never.
};

/// Between calls, each game waits for the learner, is over, or is cut off. A call that throws
/// changes no game.
class Sparring {
 public:
  struct Bout {
    GameState state;
    Random random;
    Random seeds;  ///< Of the games that follow in this place.
    int seat = 0;
    int lead = 0;  ///< The learner's, in the stores. A forfeit loses by every stone of the game.
    int gain = 0;  ///< What the latest step added to that; the first counts from 0.
    int steps = 0;
    bool forfeited = false;
    bool is_cut_off = false;

    Position position() const { return state.seen_by(seat); }
    bool is_over() const { return forfeited || state.position.is_over(); }
    bool is_open() const { return !is_over() && !is_cut_off; }
  };

  /// No game has started, so all count as over.
  Sparring(const Game& game, int size, std::unique_ptr<Agent> opponent, SparringSettings settings);

  const Game& game() const { return game_; }
  const std::vector<Bout>& bouts() const { return bouts_; }

  /// Takes up the `bouts` of another that has the same game and size.
  void restore(std::vector<Bout> bouts);
  /// Decides all later games in this place, whatever happens in the others.
  void seed(int64_t place, uint64_t seed) { bouts_.at(place).seeds = Random(seed); }
  /// Starts a new game in each of these places, and plays until it is the learner's turn.
  void restart(std::span<const int64_t> places);
  /// Plays a pit in each game that is open, and then the opponent's whole turn. An empty pit
  /// forfeits the game. Throws InputError for one that is not on the board.
  void step(std::span<const int64_t> pits);

 private:
  void open(Bout& bout) const;
  void let_opponent_play(std::vector<Bout>& bouts);

  Game game_;
  std::unique_ptr<Agent> opponent_;
  SparringSettings settings_;
  std::vector<Bout> bouts_;
};

}  // namespace kalaha
