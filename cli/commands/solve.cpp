#include "cli/commands/commands.h"
#include "cli/commands/shared/position_queries.h"
#include "cli/views/views.h"
#include "env/notation.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// Shorter work is not worth a word about its cost.
constexpr double kLongSeconds = 3;

std::string cost_of(const Headway& headway) {
  return fmt::format("{} nodes in {}", abbreviate(double(headway.nodes)),
                     format_duration(headway.seconds));
}

std::string verdict_in_words(const ProofRequest& request, const Proof& proof) {
  const std::optional<bool> verdict = verdict_of(request, proof);
  if (!request.at_least) return "unfinished";
  const int move = proof.analysis.move;
  return fmt::format("at least {:+} is {}{}", *request.at_least,
                     !verdict ? "still open" : (*verdict ? "proven" : "refuted"),
                     move != kNoMove ? fmt::format(", by pit {}", move + 1) : "");
}

void print_proof(const Invocation& call, const Game& game, const ProofRequest& request,
                 const Proof& proof) {
  const bool has_values = proof.is_finished && !request.at_least;
  const std::string so_far = fmt::format("{} ({})", proven_so_far(proof), cost_of(proof.headway));
  if (call.was_stopped() && !request.at_least) {
    note("Proven so far: " + so_far);
  } else if (call.json) {
    print_json(proof_json(game, request, proof));
  } else if (has_values) {
    print_analysis(game, request.position, proof.analysis);
  } else {
    print_line(fmt::format("{}: {}; {}; {}", to_string(game.rules, request.position),
                           verdict_in_words(request, proof), so_far, to_string(game)));
  }
  if (has_values && proof.headway.seconds > kLongSeconds)
    note("It took " + cost_of(proof.headway) + ".");
  if (!proof.is_finished && !request.state.empty())
    note(fmt::format("The work is kept in {}; the same command goes on.", show(request.state)));
}

}  // namespace

int run_solve(Invocation& call) {
  std::string source;
  std::string state;
  ProofRequest request;
  double seconds = 0;
  Arguments& arguments = call.arguments;
  arguments.optional("POSITION", source, kPositionHelp);
  arguments.flag("--best-only", request.best_only,
                 "Find the value and one best move, not the value of each move");
  arguments.option("--at-least", "MARGIN",
                   "Ask only whether the mover can reach this final margin; 1 is a win",
                   request.at_least, parse_margin);
  arguments.option("--state", "DIR", "Keep the work here, so that the same command goes on", state);
  arguments.option("--time", "TIME", "Stop after this long, with the bounds so far (none)", seconds,
                   parse_time_limit);
  call.add_solver_options();
  arguments.parse();
  if (!state.empty() && source == "-")
    throw InputError("--state is for one position, and not for a list of them");
  request.state = state;

  const Deadline deadline(seconds);
  return answer_positions(call, source, {}, [&](const Game& game) -> Answerer {
    return [&, game, solver = GrowingSolver(game.rules, call.resources()),
            largest = 0](Position position) mutable {
      const int stones = position.stones_in_play();
      // A table that does not fit is an error, which needs no warning in front of it.
      check_table_fits(solver.rules(), std::min(call.table_stones.value_or(0), stones),
                       call.memory);
      if (stones > largest && seconds == 0 && state.empty() && !request.at_least)
        warn_if_out_of_reach(solver.rules(), largest = stones, warn);
      request.position = position;
      const auto work = [&] { return prove(request, solver, call.pool(), show_progress); };
      const Proof proof = call.keep([&] { return kept_within(deadline, work); });
      print_proof(call, game, request, proof);
      call.conclude();
    };
  });
}

}  // namespace kalaha
