#include "cli/commands/commands.h"
#include "cli/views/views.h"
#include "evaluation/truth/suite_generator.h"

namespace kalaha {

int run_suite(Invocation& call) {
  int count = 0;
  int most_stones = 0;
  int fewest_stones = 0;
  std::string out;
  bool force = false;
  Arguments& arguments = call.arguments;
  arguments.option("--positions", "N", "How many positions to write", count, between(1, 1'000'000));
  arguments.option("--out", "FILE", "Where to write them", out);
  arguments.option("--max-stones", "N",
                   "The most stones in play (7/8 of all, or what solves in about a second)",
                   most_stones, between(1, kMaxStones));
  arguments.option("--min-stones", "N", "The fewest stones in play (2/7 of the most)",
                   fewest_stones, between(1, kMaxStones));
  arguments.flag("--force", force, "Replace the file if it exists");
  call.add_solver_options();
  arguments.parse();
  if (count == 0 || out.empty())
    throw InputError("--positions N and --out FILE are required (see kalaha suite --help)");
  check_text_output(out, force);

  const Game game = call.game();
  Phase range = most_stones > 0 ? range_up_to(std::min(most_stones, game.total_stones()))
                                : suite_range(game, kDefaultSuiteDifficulty);
  if (fewest_stones > range.most) {
    throw InputError("--min-stones {} is above the most stones in play, which is {}", fewest_stones,
                     range.most);
  }
  if (fewest_stones > 0) range.fewest = fewest_stones;
  warn_if_out_of_reach(game.rules, range.most, warn);
  const auto solver = make_solver(game.rules, range.most, call.resources());
  const Suite suite = call.keep([&] {
    return generate_suite(game, range, count, call.seed(), *solver, call.pool(), show_progress);
  });
  if (suite.empty() && call.was_stopped()) return 0;
  if (suite.empty())
    throw InputError("{} has no position whose moves differ in result", to_string(game));
  const std::string description =
      fmt::format("From noisy minimax games, {} to {} stones in play{}.", range.fewest, range.most,
                  call.was_stopped() ? "; stopped early, so the endgames weigh more" : "");
  write_atomically(out, {format_suite(game, suite, description)});
  if (call.was_stopped()) {
    note(fmt::format("Stopped early, at {} of {} positions. Endgames come first.", suite.size(),
                     count));
  } else if (std::ssize(suite) < count) {
    warn(
        fmt::format("this game gave only {} positions whose moves differ in result", suite.size()));
  }
  if (call.json) {
    print_json({{"suite", out},
                {"game", to_string(game)},
                {"positions", suite.size()},
                {"finished", !call.was_stopped()}});
  } else {
    print_line(
        fmt::format("Wrote {} positions to {} ({})", suite.size(), show(out), to_string(game)));
  }
  return 0;
}

}  // namespace kalaha
