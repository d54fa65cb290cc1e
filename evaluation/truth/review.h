// Game review: what each move cost, and where the result changed hands.
#pragma once

#include <optional>
#include <vector>

#include "agents/exact/growing_solver.h"
#include "env/files/game_record.h"

namespace kalaha {

/// Values are final margins for the player who made the move.
struct ReviewedMove {
  GameState before;
  int pit;
  int best_pit;
  int value;
  int best_value;
  bool exact;           ///< Otherwise the values are a minimax estimate.
  bool proven = false;  ///< Their signs are exact, and so is whether it is a blunder.

  int cost() const { return best_value - value; }
  bool is_blunder() const { return result_of(value) < result_of(best_value); }
};

using Review = std::vector<ReviewedMove>;

/// Solves from the last moves backward for up to `seconds` in all (0 for no limit), tables
/// included, and estimates the moves that it did not reach. After a stop it keeps the same, with
/// rougher estimates.
std::vector<Review> review_games(std::span<const GameRecord> records, GrowingSolver& solver,
                                 double seconds, ThreadPool& pool, const Notify& progress);

struct TurningPoint {
  std::optional<size_t> ply;  ///< The last blunder, after which the result never changed again.
  bool is_known;              ///< Otherwise `ply`, or that there is none, rests on estimates.
};
TurningPoint turning_point(const Review& moves);
/// Whether it is proven that no move after the given opening changed the result.
bool is_decided_by_opening(const GameRecord& record, const Review& moves);

/// What one player did in all its games. The moves of given openings are nobody's.
struct PlayerReview {
  std::string name;
  int64_t games = 0;
  int64_t moves = 0;
  int64_t estimated = 0;  ///< Of those moves.
  int64_t stones = 0;     ///< The sum of their costs.
  int64_t blunders = 0;
  int64_t turning_points = 0;  ///< Only the proven ones.

  double stones_lost() const { return moves > 0 ? double(stones) / double(moves) : 0; }
};
/// In the order in which the players first appear.
std::vector<PlayerReview> sum_up(std::span<const GameRecord> records,
                                 std::span<const Review> reviews);

}  // namespace kalaha
