#include "cli/commands/commands.h"
#include "cli/commands/shared/game_source.h"
#include "cli/views/views.h"

namespace kalaha {

int run_review(Invocation& call) {
  GameSource source(call.arguments);  // NOLINT(misc-const-correctness): parsing fills it.
  double seconds = kDefaultReviewSeconds;
  add_review_options(call, seconds);
  call.arguments.parse();
  const NamedGames games = source.load(call);
  if (source.wants_all()) {
    print_reviews(call, games.game.rules, games.records, seconds);
  } else {
    print_review(call, games.game.rules, games.records[0], seconds);
  }
  return 0;
}

}  // namespace kalaha
