// Suites: positions with the exact value of every move, and how often an agent gets them wrong.
#pragma once

#include <vector>

#include "agents/agent.h"
#include "env/data_file.h"
#include "evaluation/statistics.h"
#include "support/thread_pool.h"

namespace kalaha {

struct SolvedPosition {
  Position position;
  std::array<int, kMaxPits> values{};  ///< Final margins, for the legal moves.

  int best_value() const;
  /// Whether `pit` turns a win into a draw or a loss, or a draw into a loss.
  bool is_blunder(int pit) const { return result_of(values[pit]) < result_of(best_value()); }
};

using Suite = std::vector<SolvedPosition>;

/// Throws InputError, with the line, for a row that cannot be right.
Suite parse_suite(const Rules& rules, const DataFile& file);
/// The same from a file, which is refused if it names other rules or pits than `game` has.
Suite read_suite(const Game& game, const Path& path);
std::string format_suite(const Game& game, const Suite& suite, std::string_view description);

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
/// outside program that names no pit in any of the first few.
SuiteScore score_suite(const Suite& suite, const Player& player, uint64_t seed, ThreadPool& pool,
                       const Notify& progress = ignore_notice);

/// Tells of repeated positions, and of those that had no legal answer.
void warn_of_gaps(const SuiteScore& score, const Notify& warn);

/// A row for each answer, with what it cost.
std::string answers_csv(const Game& game, const SuiteScore& score);

}  // namespace kalaha
