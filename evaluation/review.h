// Game review: what each move cost, and where the result changed hands.
#pragma once

#include <optional>
#include <vector>

#include "agents/exact/solver.h"
#include "env/game_record.h"

namespace kalaha {

/// Values are final margins for the player who made the move.
struct ReviewedMove {
  Table before;
  int pit;
  int best_pit;
  int value;
  int best_value;
  bool exact;  ///< Otherwise the values are a minimax estimate.

  int cost() const { return best_value - value; }
  bool is_blunder() const { return result_of(value) < result_of(best_value); }
};

/// Solves from the last move backward for up to `seconds` (0 for no limit), and estimates the
/// moves that it did not reach.
std::vector<ReviewedMove> review_game(const GameRecord& record, Solver& solver, double seconds,
                                      ThreadPool& pool, const Notify& progress);

/// The last blunder, after which the result never changed again; nothing if there was none.
std::optional<size_t> turning_point(const std::vector<ReviewedMove>& moves);

}  // namespace kalaha
