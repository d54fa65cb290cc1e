#include "cli/commands/commands.h"
#include "cli/game_source.h"
#include "cli/review_view.h"
#include "support/numbers.h"

namespace kalaha {

int run_review(Invocation& call) {
  GameSource source(call.arguments);  // NOLINT(misc-const-correctness): parsing fills it.
  double seconds = kDefaultReviewSeconds;
  call.arguments.option(
      "--time", "TIME",
      "Time for solving; earlier moves are then estimated (20s; none for no limit)",
      [&](const std::string& text) { seconds = text == "none" ? 0 : parse_duration(text); });
  call.add_table_option();
  call.add_memory_option();
  call.arguments.parse();
  const auto [game, record] = source.load(call);
  print_review(call, game.rules, record, seconds);
  return 0;
}

}  // namespace kalaha
