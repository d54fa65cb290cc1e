#include "evaluation/review.h"

#include "agents/baselines/baselines.h"

namespace kalaha {
namespace {

constexpr int kEstimateDepth = 12;

ReviewedMove estimate(const Rules& rules, const Table& before, int pit) {
  const Analysis view = minimax_values(rules, before.position, kEstimateDepth);
  return {
      before, pit, view.move, int(view.move_values[pit].value_or(0)), int(view.value.value_or(0)),
      false};
}

}  // namespace

std::vector<ReviewedMove> review_game(const GameRecord& record, Solver& solver, double seconds,
                                      ThreadPool& pool, const Notify& progress) {
  const std::vector<Table> tables = replay(solver.rules(), record);
  const SolveOptions options = {true, &pool, stop_after(seconds)};
  std::vector<ReviewedMove> moves(record.moves.size());
  size_t unsolved = moves.size();
  try {
    int value_after = solver.solve(tables.back().position, options).value;
    for (; unsolved > 0; --unsolved) {
      const size_t ply = unsolved - 1;
      progress(fmt::format("reviewing move {} of {}, from the end", unsolved, moves.size()));
      const Solution best = solver.solve(tables[ply].position, options);
      const int value = tables[ply].seat == tables[ply + 1].seat ? value_after : -value_after;
      moves[ply] = {tables[ply], record.moves[ply], best.move, value, best.value, true};
      value_after = best.value;
    }
  } catch (const OutOfTime&) {
    pool.run(static_cast<int>(unsolved), [&](int ply, int /*worker*/) {
      moves[ply] = estimate(solver.rules(), tables[ply], record.moves[ply]);
    });
  }
  return moves;
}

std::optional<size_t> turning_point(const std::vector<ReviewedMove>& moves) {
  for (size_t ply = moves.size(); ply-- > 0;) {
    if (moves[ply].is_blunder()) return ply;
  }
  return std::nullopt;
}

}  // namespace kalaha
