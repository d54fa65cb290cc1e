// A search improves on the network: it looks ahead, and gives a better move, policy and value.
#pragma once

#include <span>

#include "agents/search/tuned/constants.h"
#include "models/network.h"

namespace kalaha {

template <class T>
using PerPit = std::array<T, kMaxPits>;

/// Each search reads those that it declares as its keys, with these as their defaults.
struct SearchSettings {
  int simulations = 64;
  std::string name = "tuned";
  int considered_moves = kMaxPits;  ///< gumbel and tuned: how many moves the root starts with.
  double c_visit = 50;              ///< gumbel: the two constants of σ.
  double c_scale = 0.1;
  double c_puct = 1.5;  ///< puct, and the next three in self-play.
  double dirichlet_alpha = 1;
  double dirichlet_share = 0.25;
  int temperature_moves = 30;
  double logits_per_stone = 1;  ///< tuned, and the next three.
  bool backs_up_mean = false;
  unsigned without = 0;  ///< A bit for each Departure that is switched off.
  TunedConstants constants = {};
};

struct SearchParts {
  std::shared_ptr<const Network> network;
  SearchSettings settings = {};
  std::shared_ptr<const class EndgameTable> table = nullptr;  ///< Exact leaves, for tuned.
};

/// A position to search. Its game is not over.
struct Root {
  Position position;
  Random* random = nullptr;  ///< In self-play, for exploring. Null asks for the best move.
  int moves_made = 0;
  bool every_move = false;  ///< Alpha-beta only bounds the q of worse moves, unless this is set.
};

/// Values are in the network's terms, for the player to move.
struct SearchResult {
  int move = kNoMove;       ///< The one to play, which in self-play may explore.
  int best_move = kNoMove;  ///< The one that it would play without exploring.
  float value = 0;
  PerPit<float> policy = {};  ///< What the network should learn to say.
  PerPit<float> q = {};       ///< Each move's value; a guess if it has no visits.
  PerPit<int> visits = {};

  bool operator==(const SearchResult&) const = default;
};

/// One for each thread. It takes many roots at once so that the network gets batches.
class Search {
 public:
  virtual ~Search() = default;
  virtual void search(std::span<const Root> roots, std::span<SearchResult> results) = 0;
  /// The pits that the latest search expects from its root number `root`, starting with `move`.
  virtual std::vector<int> line(int /*root*/, int move) const { return {move}; }
  virtual struct SearchTree tree(int root) const;  ///< What it found there; empty if it keeps none.
};

/// A margin network counts each move's gain in stones. An outcome network counts only the result,
/// as kWinWorth for a win. `margin` is the mover's store lead after the move.
inline float reward(ValueKind kind, int gain, Next next, int margin) {
  if (kind == ValueKind::kMargin) return static_cast<float>(gain);
  return next == Next::kOver ? kWinWorth * static_cast<float>(result_of(margin)) : 0;
}

}  // namespace kalaha
