#include "agents/exact/solver.h"

#include <algorithm>
#include <cmath>

#include "agents/exact/null_window.h"
#include "support/machine.h"
#include "support/numbers.h"

namespace kalaha {
namespace {

uint64_t transposition_bytes(const EndgameTable& table, uint64_t memory, int hardest) {
  constexpr double kLeast = 1 << 16;
  const double spare = static_cast<double>(memory) - static_cast<double>(table.bytes());
  // A table larger than the search can fill only costs page faults and cache misses.
  const double positions = count_positions(table.rules().pits(), hardest);
  const double small = std::min(8 * positions, 32.0 * (1 << 20));
  const double useful = std::max(small, std::pow(positions, 0.9) / 250);
  return static_cast<uint64_t>(std::max(kLeast, std::min(spare, useful)));
}

}  // namespace

/// The value of one position, or of one move in it, narrowed down test by test.
class Solver::Question {
 public:
  /// `before` is the position that was asked about, and `outcome` leads from it to the one that is
  /// searched.
  Question(Solver& solver, const SolveOptions& options, Position before, int pit,
           const Outcome& outcome)
      : solver_(solver), options_(options), outcome_(outcome), pit_(pit) {
    outcome_.gain += before.store_lead();
    const int left = outcome.after.stones_in_play();
    low_ = outcome_.gain - left;
    high_ = outcome_.gain + left;
    if (solver.table().covers(outcome.after)) {
      low_ = high_ = back_up(outcome_, solver.table().lead(outcome.after));
    }
  }

  void assume_at_most(int margin) { high_ = std::min(high_, margin); }

  bool is_at_least(int margin) {
    if (low_ >= margin || high_ < margin) return low_ >= margin;
    const int needed =
        outcome_.next == Next::kTurn ? outcome_.gain - margin + 1 : margin - outcome_.gain;
    const int bound = back_up(outcome_, test(needed));
    (bound >= margin ? low_ : high_) = bound;
    report(0);
    return bound >= margin;
  }

  /// MTD(f): each test moves one bound, and the next one starts from it.
  int value(int guess) {
    while (low_ < high_) guess = is_at_least(std::clamp(guess, low_ + 1, high_)) ? low_ : high_;
    return low_;
  }

 private:
  void report(uint64_t unfinished_nodes) const {
    if (options_.watch) options_.watch({pit_, low_, high_, solver_.nodes_ + unfinished_nodes});
  }

  int test(int target) {
    const int threads = options_.pool != nullptr ? options_.pool->size() : 1;
    const auto team = threads > 1 ? std::make_unique<SearchTeam>() : nullptr;
    std::atomic<int> answer{0};
    const auto work = [&](int /*index*/, int worker) {
      NullWindowSearch search(solver_.table(), solver_.known_, team.get(), [&] {
        if (worker == 0) report(search.nodes() * static_cast<uint64_t>(threads));
      });
      const auto finish = [&] {
        if (team) team->done = true;
        solver_.nodes_ += search.nodes();
      };
      try {
        if (const std::optional<int> bound = search.test(outcome_.after, target)) answer = *bound;
      } catch (...) {
        finish();
        throw;
      }
      finish();
    };
    if (team) {
      options_.pool->run(threads, work);
    } else {
      work(0, 0);
    }
    return answer;
  }

  Solver& solver_;
  const SolveOptions& options_;
  Outcome outcome_;  ///< Its gain includes the stores, so backing up gives a final margin.
  int pit_;
  int low_;
  int high_;
};

Solver::Solver(std::shared_ptr<const EndgameTable> table, uint64_t memory, int hardest)
    : table_(std::move(table)), known_(transposition_bytes(*table_, memory, hardest)) {}

Solution Solver::solve(Position position, const SolveOptions& options) {
  Solution solution;
  const Outcome stay = {position, 0, 0, Next::kAgain};
  solution.value = Question(*this, options, position, kNoMove, stay).value(position.store_lead());
  for (const int pit : legal_moves(position)) {
    Question move(*this, options, position, pit, play(rules(), position, pit));
    move.assume_at_most(solution.value);
    if (options.best_only && !move.is_at_least(solution.value)) continue;
    solution.move_values[pit] = move.value(solution.value);
    if (solution.move == kNoMove && solution.move_values[pit] == solution.value)
      solution.move = pit;
    if (options.best_only) break;
  }
  return solution;
}

int Solver::result_after(Position position, int pit, const SolveOptions& options) {
  Question move(*this, options, position, pit, play(rules(), position, pit));
  if (move.is_at_least(1)) return 1;
  return move.is_at_least(0) ? 0 : -1;
}

int suitable_table_stones(const Rules& rules, int stones_in_play, uint64_t memory) {
  const double balanced = std::pow(count_positions(rules.pits(), stones_in_play), 0.66);
  const double positions = std::min(std::max(balanced, 20'000.0), static_cast<double>(memory) / 2);
  return std::min(stones_in_play, stones_within(rules.pits(), positions));
}

uint64_t default_memory_budget() { return std::min(kDefaultMemoryBudget, available_memory() / 2); }

uint64_t parse_memory_budget(std::string_view text) {
  const uint64_t memory = parse_size(text);
  if (memory <= available_memory()) return memory;
  throw InputError("{} is more than the {} that this machine has", format_size(memory),
                   format_size(available_memory()));
}

void check_table_fits(const Rules& rules, int stones, uint64_t memory) {
  const double bytes = count_positions(rules.pits(), stones);
  if (bytes <= static_cast<double>(memory)) return;
  throw OverMemoryBudget(
      "an endgame table for {} stones takes {}B, over the memory budget of {}; use at most {} "
      "stones",
      stones, abbreviate(bytes), format_size(memory),
      stones_within(rules.pits(), static_cast<double>(memory)));
}

std::shared_ptr<const EndgameTable> make_table(const Rules& rules, int stones,
                                               const SolverResources& resources) {
  check_table_fits(rules, stones, resources.memory);
  return std::make_shared<EndgameTable>(rules, stones, *resources.pool, resources.source);
}

std::shared_ptr<Solver> make_solver(const Rules& rules, int hardest,
                                    const SolverResources& resources) {
  const int stones =
      resources.table_stones.value_or(suitable_table_stones(rules, hardest, resources.memory));
  return std::make_shared<Solver>(make_table(rules, std::min(stones, hardest), resources),
                                  resources.memory, hardest);
}

bool has_long_lines(const Rules& rules) {
  return rules.switches().capture == Capture::kNone && rules.switches().relay != Relay::kAny;
}

void warn_if_out_of_reach(const Rules& rules, int stones_in_play, const Notify& warn) {
  // 48 stones on six pits take seconds, and 60 take many minutes and gigabytes.
  const double positions = has_long_lines(rules) ? 1e11 : 2e12;
  if (count_positions(rules.pits(), stones_in_play) <= positions) return;
  warn(fmt::format(
      "exact play with {} stones in play may be out of reach: it can take hours, or never end. On "
      "this board up to about {} take seconds",
      stones_in_play, stones_within(rules.pits(), positions)));
}

GrowingSolver::GrowingSolver(const Rules& rules, SolverResources resources, int expected)
    : rules_(rules), resources_(std::move(resources)), expected_(expected) {
  check_table_fits(rules, std::min(resources_.table_stones.value_or(0), expected),
                   resources_.memory);
}

Solver& GrowingSolver::ready_for(Position position) {
  constexpr int kStride = 10;
  const int stones = position.stones_in_play();
  if (stones > hardest_) {
    hardest_ = -1;  // The next may be stopped half built.
    solver_.reset();
    const int hardest = std::max(stones, std::min(expected_, stones + kStride));
    solver_ = make_solver(rules_, hardest, resources_);
    hardest_ = hardest;
  }
  return *solver_;
}

std::string to_string(const SolveProgress& progress) {
  return fmt::format(
      "{} is between {:+} and {:+} ({} nodes)",
      progress.pit == kNoMove ? "the value" : fmt::format("pit {}", progress.pit + 1), progress.low,
      progress.high, abbreviate(double(progress.nodes)));
}

Analysis analysis_of(const Solution& solution) {
  Analysis analysis;
  analysis.move = solution.move;
  analysis.value = solution.value;
  std::copy(solution.move_values.begin(), solution.move_values.end(), analysis.move_values.begin());
  return analysis;
}

}  // namespace kalaha
