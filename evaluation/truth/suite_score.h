// How often an agent goes wrong on a suite, and by how much.
#pragma once

#include <vector>

#include "agents/agent.h"
#include "env/files/suite.h"
#include "evaluation/matches/statistics.h"
#include "support/thread_pool.h"

namespace kalaha {

/// A range of stones in play, both ends included.
struct Phase {
  int fewest;
  int most;
};

/// The range cut in three, endgame first. A range of fewer than three counts gives fewer parts.
std::vector<Phase> phases_of(Phase range);

struct Errors {
  int positions = 0;
  int blunders = 0;
  int64_t stones = 0;  ///< The sum of what each move lost against the best.
  int repeats = 0;     ///< Positions that came before too, and so are no new evidence.

  double blunder_rate() const { return double(blunders) / positions; }
  Interval blunder_interval() const { return wilson_interval(blunder_rate(), positions - repeats); }
  double stones_lost() const { return double(stones) / positions; }
};

struct Answer {
  SolvedPosition solved;
  int move;
  std::string fault = {};  ///< Why the agent gave no move. `move` is then the worst one.

  int cost() const { return solved.best_value() - solved.values[move]; }
};

struct SuiteScore {
  Errors total;
  std::vector<std::pair<Phase, Errors>> by_phase;
  std::vector<Answer> answers;   ///< In the suite's order.
  std::vector<Answer> blunders;  ///< The costliest first.

  /// The few blunders that a report shows.
  std::span<const Answer> worst() const {
    return std::span(blunders).first(std::min<size_t>(5, blunders.size()));
  }
};

/// After a stop it keeps the score of the positions that were answered. Throws InputError for an
/// outside program that names no pit in any of the first few. `warn` hears of repeated positions,
/// and of those that had no legal answer.
SuiteScore score_suite(const Suite& suite, const Player& player, uint64_t seed, ThreadPool& pool,
                       const Notify& warn = ignore_notice, const Notify& progress = ignore_notice);

/// A row for each answer, with what it cost.
std::string answers_csv(const Game& game, const SuiteScore& score);

}  // namespace kalaha
