#include "evaluation/truth/review.h"

#include <map>

#include "agents/baselines/baselines.h"
#include "support/mapped.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// Beyond this many, even the first estimates must be rougher to be quick.
constexpr int64_t kManyMoves = 50'000;
constexpr int kLastEstimateDepth = 12;
constexpr double kEstimateSeconds = 0.7;

/// The nearest margin that has this result.
int with_result(int margin, int result) {
  return result == 0 ? 0 : result * std::max(1, result * margin);
}

/// What is proven of the move stays true.
void estimate(const Rules& rules, int depth, ReviewedMove& move) {
  const Analysis view = minimax_values(rules, move.before.position, depth);
  const auto value_of = [&](int pit) { return int(view.move_values[pit].value_or(0)); };
  if (!move.proven) {
    move = {move.before, move.pit, view.move, value_of(move.pit), value_of(view.move), false};
    return;
  }
  if (!move.is_blunder()) move.best_pit = view.move;
  move.value = with_result(value_of(move.pit), result_of(move.value));
  move.best_value = with_result(value_of(move.best_pit), result_of(move.best_value));
}

/// One game, worked through from its end in two ways. Proving results is cheap, and goes ahead
/// until it finds where the game turned. Solving for margins follows.
class Reviewer {
 public:
  Reviewer(const Rules& rules, const GameRecord& record)
      : states_(replay(rules, record)), unsolved_(record.moves.size()), unproven_(unsolved_) {
    for (size_t ply = 0; ply < unsolved_; ++ply)
      moves_.push_back({states_[ply], record.moves[ply], kNoMove, 0, 0, false});
  }

  const Review& moves() const { return moves_; }
  std::span<ReviewedMove> unsolved() { return std::span(moves_).first(unsolved_); }
  Position next() const { return states_[(proves_next() ? unproven_ : unsolved_) - 1].position; }
  /// About how dear the next step is.
  int rank() const { return next().stones_in_play() + (proves_next() ? 0 : kStonesOfLead); }

  void step(Solver& solver, ThreadPool* pool) {
    proves_next() ? prove(unproven_ - 1, solver, pool) : solve(unsolved_ - 1, solver, pool);
  }

 private:
  static constexpr int kStonesOfLead = 16;

  bool proves_next() const {
    return !has_turned_ && unproven_ > 0 &&
           states_[unproven_ - 1].position.stones_in_play() <=
               states_[unsolved_ - 1].position.stones_in_play() + kStonesOfLead;
  }

  /// For the player who makes the move `ply`, of a value of the position after it.
  int seen_before(size_t ply, int value) const {
    return states_[ply].seat == states_[ply + 1].seat ? value : -value;
  }

  void prove(size_t ply, Solver& solver, ThreadPool* pool) {
    ReviewedMove move = moves_[ply];
    const auto result_after = [&](int pit) {
      return solver.result_after(move.before.position, pit, {.pool = pool});
    };
    const int result = ply + 1 < moves_.size()
                           ? seen_before(ply, result_of(moves_[ply + 1].best_value))
                           : result_after(move.pit);
    int best = result;
    for (const int pit : legal_moves(move.before.position).without(move.pit)) {
      const int other = best < 1 ? result_after(pit) : best;
      if (other > best) move.best_pit = pit;
      best = std::max(best, other);
    }
    moves_[ply] = {move.before,
                   move.pit,
                   move.best_pit,
                   with_result(move.value, result),
                   with_result(move.best_value, best),
                   false,
                   true};
    has_turned_ = best > result;
    unproven_ = ply;
  }

  void solve(size_t ply, Solver& solver, ThreadPool* pool) {
    const int value_after = ply + 1 < moves_.size()
                                ? moves_[ply + 1].best_value
                                : solver.solve(states_[ply + 1].position, {true, pool}).value;
    const Solution best = solver.solve(states_[ply].position, {true, pool});
    moves_[ply] = {
        states_[ply], moves_[ply].pit, best.move, seen_before(ply, value_after), best.value, true,
        true};
    unsolved_ = ply;
  }

  std::vector<GameState> states_;
  Review moves_;
  size_t unsolved_;  ///< The first so many moves have no exact margins.
  size_t unproven_;
  bool has_turned_ = false;
};

/// The games whose next step is the cheapest.
std::vector<Reviewer*> most_urgent(std::vector<Reviewer>& games) {
  std::vector<Reviewer*> due;
  for (Reviewer& game : games) {
    if (game.unsolved().empty()) continue;
    if (!due.empty() && game.rank() < due[0]->rank()) due.clear();
    if (due.empty() || game.rank() == due[0]->rank()) due.push_back(&game);
  }
  return due;
}

}  // namespace

std::vector<Review> review_games(std::span<const GameRecord> records, GrowingSolver& solver,
                                 double seconds, ThreadPool& pool, const Notify& progress) {
  const Deadline deadline(seconds);
  std::vector<Reviewer> games;
  int64_t total = 0;
  for (const GameRecord& record : records) {
    games.emplace_back(solver.rules(), record);
    total += std::ssize(record.moves);
  }
  const auto estimate_the_rest = [&](int depth) {
    std::vector<ReviewedMove*> moves;
    for (Reviewer& game : games) {
      for (ReviewedMove& move : game.unsolved()) moves.push_back(&move);
    }
    pool.run(static_cast<int>(moves.size()), [&](int i, int /*worker*/) {
      throw_if_stopped();
      estimate(solver.rules(), depth, *moves[i]);
    });
  };
  const auto step = [&](Reviewer& game, Solver& ready, ThreadPool* threads) {
    throw_if_stopped();
    game.step(ready, threads);
  };
  const auto solve_backward = [&] {
    for (auto due = most_urgent(games); !due.empty(); due = most_urgent(games)) {
      int64_t left = 0;
      for (Reviewer& game : games) left += std::ssize(game.unsolved());
      progress(fmt::format("reviewing move {} of {}, from the end", left, total));
      const auto stones = [](const Reviewer* game) { return game->next().stones_in_play(); };
      Solver& ready = solver.ready_for(std::ranges::max(due, {}, stones)->next());
      if (std::ssize(due) < pool.size()) {
        for (Reviewer* game : due) step(*game, ready, &pool);
      } else {
        pool.run(int(due.size()), [&](int i, int /*worker*/) { step(*due[i], ready, nullptr); });
      }
    }
  };
  const int first_depth = total > kManyMoves ? 2 : 4;
  const auto deepen_estimates = [&] {
    for (int depth = first_depth + 2; depth <= kLastEstimateDepth; depth += 2)
      estimate_the_rest(depth);
  };
  estimate_the_rest(first_depth);
  return keeping(
      [&] {
        if (!within(deadline, solve_backward)) within(Deadline(kEstimateSeconds), deepen_estimates);
      },
      [&] { return mapped(games, &Reviewer::moves); });
}

TurningPoint turning_point(const Review& moves) {
  for (size_t ply = moves.size(); ply-- > 0;) {
    if (moves[ply].is_blunder()) return {ply, moves[ply].proven};
  }
  return {std::nullopt, moves.empty() || moves[0].proven};
}

bool is_decided_by_opening(const GameRecord& record, const Review& moves) {
  return record.opening > 0 && std::ranges::all_of(std::span(moves).subspan(record.opening),
                                                   [](const ReviewedMove& move) {
                                                     return move.proven && !move.is_blunder();
                                                   });
}

std::vector<PlayerReview> sum_up(std::span<const GameRecord> records,
                                 std::span<const Review> reviews) {
  std::vector<PlayerReview> players;
  std::map<std::string, size_t> places;
  for (size_t game = 0; game < reviews.size(); ++game) {
    const GameRecord& record = records[game];
    for (const std::string& name : record.players) {
      if (places.emplace(name, players.size()).second) players.push_back({name});
      players[places[name]].games += 1;
    }
    const TurningPoint turn = turning_point(reviews[game]);
    for (size_t ply = record.opening; ply < reviews[game].size(); ++ply) {
      const ReviewedMove& move = reviews[game][ply];
      PlayerReview& player = players[places[record.players[move.before.seat]]];
      player.moves += 1;
      player.estimated += int(!move.exact);
      player.stones += move.cost();
      player.blunders += int(move.is_blunder());
      player.turning_points += int(turn.is_known && turn.ply == ply);
    }
  }
  return players;
}

}  // namespace kalaha
