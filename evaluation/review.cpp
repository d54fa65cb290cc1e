#include "evaluation/review.h"

#include <map>

#include "agents/baselines/baselines.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// Beyond this many, even the first estimates must be rougher to be quick.
constexpr int64_t kManyMoves = 50'000;
constexpr int kLastEstimateDepth = 12;
constexpr double kEstimateSeconds = 0.7;

void estimate(const Rules& rules, int depth, ReviewedMove& move) {
  const Analysis view = minimax_values(rules, move.before.position, depth);
  move.best_pit = view.move;
  move.value = int(view.move_values[move.pit].value_or(0));
  move.best_value = int(view.value.value_or(0));
}

/// One game, of which the first `unsolved_` moves have only estimates.
class Reviewer {
 public:
  Reviewer(const Rules& rules, const GameRecord& record)
      : tables_(replay(rules, record)), unsolved_(record.moves.size()) {
    for (size_t ply = 0; ply < unsolved_; ++ply)
      moves_.push_back({tables_[ply], record.moves[ply], kNoMove, 0, 0, false});
  }

  const Review& moves() const { return moves_; }
  std::span<ReviewedMove> unsolved() { return std::span(moves_).first(unsolved_); }
  Position next() const { return tables_[unsolved_ - 1].position; }
  /// The least goes first. Where a game turned matters more than what its earlier moves cost.
  int rank() const { return next().stones_in_play() + (has_turned_ ? kStonesOfDelay : 0); }

  void solve_next(Solver& solver, ThreadPool* pool) {
    const Table& after = tables_[unsolved_];
    const int value_after = unsolved_ < moves_.size()
                                ? moves_[unsolved_].best_value
                                : solver.solve(after.position, {true, pool}).value;
    const Solution best = solver.solve(next(), {true, pool});
    ReviewedMove& move = moves_[--unsolved_];
    const int value = move.before.seat == after.seat ? value_after : -value_after;
    move = {move.before, move.pit, best.move, value, best.value, true};
    has_turned_ = has_turned_ || move.is_blunder();
  }

 private:
  static constexpr int kStonesOfDelay = 8;

  std::vector<Table> tables_;
  Review moves_;
  size_t unsolved_;
  bool has_turned_ = false;
};

/// The games whose next position is the cheapest to solve.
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
  std::atomic<int64_t> left = total;
  const auto step = [&](Reviewer& game, Solver& ready, ThreadPool* threads) {
    throw_if_stopped();
    game.solve_next(ready, threads);
    --left;
  };
  const auto solve_backward = [&] {
    for (auto due = most_urgent(games); !due.empty(); due = most_urgent(games)) {
      progress(fmt::format("reviewing move {} of {}, from the end", left.load(), total));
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
      [&] {
        std::vector<Review> reviews(games.size());
        std::ranges::transform(games, reviews.begin(), &Reviewer::moves);
        return reviews;
      });
}

TurningPoint turning_point(const Review& moves) {
  for (size_t ply = moves.size(); ply-- > 0;) {
    if (moves[ply].is_blunder()) return {ply, moves[ply].exact};
  }
  return {std::nullopt, moves.empty() || moves[0].exact};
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
