// Gumbel AlphaZero (Danihelka et al., 2022): tree search guided by the network, many trees at once.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agents/endgame_table.h"
#include "models/network.h"

namespace kalaha {

constexpr int kMaxSimulations = 1'000'000;

/// How a node's value follows from its children's.
enum class BackUp : uint8_t { kBest, kMean };

struct SearchSettings {
  int simulations = 64;
  int considered_moves = kMaxPits;  ///< The m of the paper: how many moves the root starts with.
  double logits_per_stone = 1.5;    ///< The slope of σ, which turns values into logits.
  BackUp back_up = BackUp::kBest;
};

template <class T>
using PerPit = std::array<T, kMaxPits>;

/// Values are in the network's terms (see ValueKind), for the player to move.
struct SearchResult {
  int move;       ///< The winner of sequential halving, Gumbel noise included.
  int best_move;  ///< The move that the improved policy likes most.
  float value;
  PerPit<float> policy;  ///< The improved policy π′.
  PerPit<float> q;       ///< Completed: a move without visits has a guess from its logit.
  PerPit<int> visits;
};

/// What a move is worth at once, in the terms of a network of this kind. `margin` is the mover's
/// store lead after it.
inline float reward(ValueKind kind, int gain, Next next, int margin) {
  if (kind == ValueKind::kMargin) return static_cast<float>(gain);
  return next == Next::kOver ? kWinWorth * static_cast<float>(result_of(margin)) : 0;
}

/// The value of a move from `before`, if the game ends with it or `table` covers what follows.
inline std::optional<float> exact_value(ValueKind kind, const EndgameTable* table, Position before,
                                        const Outcome& outcome) {
  const bool over = outcome.next == Next::kOver;
  if (!over && (table == nullptr || !table->covers(outcome.after))) return std::nullopt;
  const int lead = back_up(outcome, over ? 0 : table->lead(outcome.after));
  return reward(kind, lead, Next::kOver, before.store_lead() + lead);
}

/// The trees advance in lockstep, so each simulation is one batch for the network. No tree affects
/// another. One for each thread.
class GumbelSearch {
 public:
  GumbelSearch();
  ~GumbelSearch();

  /// Forgets cached predictions. With a `table`, the positions that it covers are exact leaves.
  void use(std::shared_ptr<const Network> network, std::shared_ptr<const EndgameTable> table = {});

  /// No root may be over. `noise` has a stream for each root, or is empty to play the best move.
  void search(std::span<const Position> roots, std::span<Random> noise,
              const SearchSettings& settings, std::span<SearchResult> results);

  /// Positions sent to the network so far. Cached and proven ones are not.
  int64_t evaluations() const;

  /// Bytes that a search of one root needs.
  static size_t tree_bytes(int simulations);

 private:
  class Forest;
  std::unique_ptr<Forest> forest_;
};

/// Sequential halving as a schedule: simulation i goes to the best of the root's moves that have
/// exactly this many visits.
std::vector<int> halving_schedule(int moves, int simulations);

}  // namespace kalaha
