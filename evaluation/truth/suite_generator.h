// Makes suites: positions from noisy minimax games in which the choice of move decides the result.
#pragma once

#include "agents/exact/solver.h"
#include "evaluation/truth/suite_score.h"

namespace kalaha {

/// From two sevenths of `most` stones in play up to `most`.
Phase range_up_to(int most);

/// From a quarter to seven eighths of the game's stones, or as high as `positions` allows: the
/// number of positions with that many stones, which is what makes solving dear.
Phase suite_range(const Game& game, double positions);

/// 42 stones on six pits a side, where a position takes a fraction of a second.
constexpr double kDefaultSuiteDifficulty = 3.5e11;

/// Where lines are long, as much work solves fewer stones.
double adjusted_for(const Rules& rules, double difficulty);

SolvedPosition solve_every_move(Solver& solver, Position position,
                                const SolveOptions& options = {});

/// Distinct positions, one a game, a third from each phase of `range`. There are fewer than `count`
/// if the game has no more. The result does not depend on the number of threads. After a stop it
/// keeps those that were solved.
Suite generate_suite(const Game& game, Phase range, int count, uint64_t seed, Solver& solver,
                     ThreadPool& pool, const Notify& progress);

/// Up to `count` endgame positions for a few milliseconds of work each, so fewer in a game that is
/// slow to solve. Always the same ones.
Suite generate_quick_suite(const Game& game, int count, ThreadPool& pool);

}  // namespace kalaha
