// What every player of the game offers: a move, and its view of a position.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "env/position.h"

namespace kalaha {

class EndgameTable;
struct SearchResult;
struct SearchTree;

/// A request for a move in a game that is not over, and the answer.
struct Turn {
  Position position;
  Random* random = nullptr;  ///< The game's own stream, so that no result depends on the batch.
  int move = kNoMove;
  std::string fault = {};  ///< Why there is no move. Only an outside program can fail.
  bool is_broken = false;  ///< The fault is worse than a bad choice: it named no pit at all.
};

/// Values are final margins for the player to move. An agent leaves out what it has no view on.
struct Analysis {
  int move = kNoMove;
  std::optional<double> value;
  std::array<std::optional<double>, kMaxPits> move_values{};
  std::array<std::optional<double>, kMaxPits> probabilities{};
  /// The network's own policy, before any search.
  std::array<std::optional<double>, kMaxPits> priors{};
  std::array<std::optional<int>, kMaxPits> visits{};
  /// The pits that it expects to be played, by either player, starting with `move`.
  std::vector<int> line = {};
  /// From an outcome network: -1 for a sure loss, up to 1 for a sure win.
  std::optional<double> outcome = {};
  std::array<std::optional<double>, kMaxPits> move_outcomes{};
  /// The error that the network expects of its own value of the position, or of its outcome.
  std::optional<double> doubt = {};
};

/// Of a game that is over.
inline Analysis final_analysis(Position position) { return {.value = position.store_lead()}; }

/// One thread's instance of a player.
class Agent {
 public:
  virtual ~Agent() = default;

  virtual void choose(std::span<Turn> turns) = 0;
  /// Gives the move that `choose` would. Throws RunError if there is none.
  virtual Analysis analyze(Position position, Random& random);
  /// What its search finds in each position, with outcomes from -1 to 1. The moves are those of
  /// `choose`. Throws InputError unless it is a network that always plays its best move.
  virtual std::vector<SearchResult> search_results(std::span<const Position> positions);
  /// The tree behind the latest `analyze`. It is empty unless the agent keeps one.
  virtual SearchTree latest_tree() const;

  /// `choose` for one position. Throws RunError if there is no move.
  int move_in(Position position, Random& random);
};

/// A player that is ready for one game, of which each thread makes its own instance.
struct Player {
  std::string name;
  bool deterministic = false;  ///< Its move is a function of the position.
  std::function<std::unique_ptr<Agent>()> make;
  std::shared_ptr<const EndgameTable> table = nullptr;  ///< It plays perfectly where this covers.
  bool ignores_stores = false;                          ///< Its move is a function of the pits.
  bool draws_lots = false;   ///< It uses the game's random stream, so each game is a new trial.
  bool is_external = false;  ///< Only asking again shows whether it is deterministic.
  int batch = 1;  ///< The positions that it would have at once, if each call is costly in itself.
};

/// How long a search goes on: a fixed amount of work, or a time for each move.
struct Budget {
  int work = 0;
  double seconds = 0;  ///< 0 to use `work`.
};

}  // namespace kalaha
