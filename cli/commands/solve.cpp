#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/position_queries.h"
#include "support/error.h"
#include "support/numbers.h"

namespace kalaha {
namespace {

std::string describe(const SolveProgress& progress, double seconds) {
  const std::string subject =
      progress.pit == kNoMove ? "the value" : fmt::format("pit {}", progress.pit + 1);
  return fmt::format("{} is between {:+} and {:+} ({} nodes, {})", subject, progress.low,
                     progress.high, abbreviate(double(progress.nodes)), format_duration(seconds));
}

/// Makes a larger solver when a position comes that the last one was not made for.
class ExactAnalyst {
 public:
  ExactAnalyst(Invocation& call, const Rules& rules, bool best_only)
      : call_(&call), rules_(rules), best_only_(best_only) {}

  Analysis operator()(Position position) {
    if (position.stones_in_play() > hardest_) {
      hardest_ = position.stones_in_play();
      solver_.reset();
      solver_ = make_solver(rules_, hardest_, call_->resources());
    }
    const Stopwatch clock;
    std::string value_so_far;
    std::string latest;
    const auto watch = [&](const SolveProgress& progress) {
      latest = describe(progress, clock.seconds());
      if (progress.pit == kNoMove) value_so_far = fmt::format("the value is {:+}; ", progress.low);
      if (progress.pit != kNoMove) latest = value_so_far + latest;
      show_progress("solving: " + latest);
    };
    try {
      return analysis_of(solver_->solve(position, {best_only_, &call_->pool(), watch}));
    } catch (const Interrupted&) {
      if (!latest.empty()) note("Proven so far: " + latest);
      throw;
    }
  }

 private:
  Invocation* call_;
  Rules rules_;
  bool best_only_;
  int hardest_ = 0;
  std::shared_ptr<Solver> solver_;
};

}  // namespace

int run_solve(Invocation& call) {
  std::string source;
  bool best_only = false;
  call.arguments.optional("POSITION", source, kPositionHelp);
  call.arguments.flag("--best-only", best_only,
                      "Find the value and one best move, not the value of each move");
  call.add_table_option();
  call.add_memory_option();
  call.arguments.parse();
  return answer_positions(call, source, {}, Detail::kValues, [&](const Game& game) -> Analyst {
    return ExactAnalyst(call, game.rules, best_only);
  });
}

}  // namespace kalaha
