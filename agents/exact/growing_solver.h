// A solver that starts small and grows, so that easy work need not wait for a large table.
#pragma once

#include "agents/exact/solver.h"

namespace kalaha {

class GrowingSolver {
 public:
  using Work = std::function<void(Solver&, const SolveOptions&)>;

  /// It grows in strides toward `expected` stones in play, and beyond that only as far as needed.
  GrowingSolver(const Rules& rules, SolverResources resources, int expected = 0);

  const Rules& rules() const { return rules_; }

  /// For many questions about positions like this: a solver with the table that suits them.
  Solver& ready_for(Position position);

  /// For one question, which may be easy whatever its stones. The table starts with what is cheap
  /// or cached. Each time that the search has earned a larger one, `work` is cut short and called
  /// again, with a solver that knows the long results so far. It must pass on the options it gets.
  void work_on(Position position, const SolveOptions& options, const Work& work);

 private:
  void take_on(Position position);
  int final_table_stones() const;
  void replace_solver(int table_stones);

  Rules rules_;
  SolverResources resources_;
  int expected_;
  int hardest_ = -1;
  std::shared_ptr<Solver> solver_;
  uint64_t earlier_nodes_ = 0;  ///< Those of the solvers that were replaced.
  std::vector<Fact> facts_;     ///< For the next solver.
};

}  // namespace kalaha
