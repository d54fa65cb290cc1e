#include "cli/commands/commands.h"
#include "cli/json.h"
#include "evaluation/suite_generator.h"

namespace kalaha {

int run_suite(Invocation& call) {
  int count = 0;
  int most_stones = 0;
  std::string out;
  bool force = false;
  Arguments& arguments = call.arguments;
  arguments.option("--positions", "N", "How many positions to write",
                   [&](const std::string& text) { count = parse_int(text, 1, 1'000'000); });
  arguments.option("--out", "FILE", "Where to write them", out);
  arguments.option("--max-stones", "N",
                   "The most stones in play (7/8 of all, or what solves in about a second)",
                   [&](const std::string& text) { most_stones = parse_int(text, 1, kMaxStones); });
  arguments.flag("--force", force, "Replace the file if it exists");
  call.add_table_option();
  call.add_memory_option();
  arguments.parse();
  if (count == 0 || out.empty())
    throw InputError("--positions N and --out FILE are required (see kalaha suite --help)");
  check_output_path(out, force);

  const Game game = call.game();
  const Phase range = most_stones > 0 ? range_up_to(std::min(most_stones, game.total_stones()))
                                      : suite_range(game, kDefaultSuiteDifficulty);
  const auto solver = make_solver(game.rules, range.most, call.resources());
  const Suite suite =
      generate_suite(game, range, count, call.seed(), *solver, call.pool(), show_progress);
  if (suite.empty())
    throw InputError("{} has no position whose moves differ in result", to_string(game));
  if (std::ssize(suite) < count)
    warn(
        fmt::format("this game gave only {} positions whose moves differ in result", suite.size()));
  const std::string description =
      fmt::format("From noisy minimax games, {} to {} stones in play.", range.fewest, range.most);
  write_atomically(out, {format_suite(game, suite, description)});
  if (call.json) {
    print_json({{"suite", out}, {"game", to_string(game)}, {"positions", suite.size()}});
  } else {
    print_line(
        fmt::format("Wrote {} positions to {} ({})", suite.size(), show(out), to_string(game)));
  }
  return 0;
}

}  // namespace kalaha
