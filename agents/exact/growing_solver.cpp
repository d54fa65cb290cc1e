#include "agents/exact/growing_solver.h"

#include <mutex>

#include "agents/exact/table_cache.h"

namespace kalaha {
namespace {

/// A table of this many positions is built in a few hundredths of a second.
constexpr double kFirstTablePositions = 2e6;
/// Each node that is searched earns this many positions of table. A node takes as long as about
/// three of them, so work that does need the whole table loses little by first trying without.
constexpr double kPositionsPerNode = 20;
/// The table is replaced once one this many times as large is earned.
constexpr double kGrowth = 4;

/// It is an Interrupted, so that the work keeps what it has as after any stop.
class Outgrown : public Interrupted {};

}  // namespace

GrowingSolver::GrowingSolver(const Rules& rules, SolverResources resources, int expected)
    : rules_(rules), resources_(std::move(resources)), expected_(expected) {
  check_table_fits(rules, std::min(resources_.table_stones.value_or(0), expected),
                   resources_.memory);
}

Solver& GrowingSolver::ready_for(Position position) {
  take_on(position);
  if (!solver_ || solver_->table().stones() < final_table_stones())
    replace_solver(final_table_stones());
  return *solver_;
}

void GrowingSolver::work_on(Position position, const SolveOptions& options, const Work& work) {
  if (resources_.table_stones) return work(ready_for(position), options);
  take_on(position);
  const int final_stones = final_table_stones();
  const auto positions_in = [&](int stones) { return count_positions(rules_.pits(), stones); };
  const auto earned = [&] {
    return kPositionsPerNode * double(earlier_nodes_ + (solver_ ? solver_->nodes() : 0));
  };
  const auto grow = [&] {
    const int affordable = stones_within(rules_.pits(), std::max(kFirstTablePositions, earned()));
    const int least = solver_ ? solver_->table().stones() + 1 : 0;
    const int cached = TableCache(rules_, resources_.source.cache, ignore_notice).stones_on_disk();
    replace_solver(std::min(final_stones, std::max({affordable, least, cached})));
  };
  if (!solver_) grow();

  std::mutex mutex;
  while (solver_->table().stones() < final_stones) {
    const double due =
        std::min(kGrowth * positions_in(solver_->table().stones()), positions_in(final_stones));
    SolveOptions on_trial = options;
    on_trial.watch = [&](const SolveProgress& progress) {
      if (options.watch) options.watch(progress);
      if (earned() > due) throw Outgrown();
    };
    on_trial.keep = [&](const Fact& fact) {
      if (options.keep) options.keep(fact);
      const std::scoped_lock lock(mutex);
      facts_.push_back(fact);
    };
    try {
      return work(*solver_, on_trial);
    } catch (const Outgrown&) {
      grow();
    }
  }
  work(*solver_, options);
}

void GrowingSolver::take_on(Position position) {
  constexpr int kStride = 10;
  const int stones = position.stones_in_play();
  if (stones <= hardest_) return;
  hardest_ = std::max(stones, std::min(expected_, stones + kStride));
  if (solver_) earlier_nodes_ += std::exchange(solver_, nullptr)->nodes();
}

int GrowingSolver::final_table_stones() const {
  return std::min(hardest_, resources_.table_stones.value_or(
                                suitable_table_stones(rules_, hardest_, resources_.memory)));
}

void GrowingSolver::replace_solver(int table_stones) {
  // The old one goes first, since both would not fit in the budget.
  if (solver_) earlier_nodes_ += std::exchange(solver_, nullptr)->nodes();
  SolverResources resources = resources_;
  resources.table_stones = table_stones;
  solver_ = make_solver(rules_, hardest_, resources);
  for (const Fact& fact : facts_) solver_->believe(fact);
}

}  // namespace kalaha
