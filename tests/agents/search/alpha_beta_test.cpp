#include "agents/search/alpha_beta.h"

#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

TEST(AlphaBeta, ProvesTheValueOfEveryMoveInATinyGameWithAnUntrainedNetwork) {
  for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
    const Game game = game_of("kalaha", 3, 2);
    const auto search =
        make_alpha_beta({integer_network(initial_model(game, {16, 1, kind}, Random(1)))}, 60);
    for (const Position position : random_positions(game, 60)) {
      const SearchResult result = result_at(*search, {.position = position, .every_move = true});
      for (const int pit : legal_moves(position)) {
        const Outcome outcome = play(game.rules, position, pit);
        const int after = exhaustive_margin(game.rules, outcome.after);
        const int margin = outcome.next == Next::kTurn ? -after : after;
        ASSERT_EQ(result.q[pit], reward(kind, margin - position.store_lead(), Next::kOver, margin));
      }
      ASSERT_EQ(result.q[result_at(*search, {position}).move], result.value);
    }
  }
}

TEST(AlphaBeta, GivesALegalMoveHoweverShortTheTime) {
  const auto search = make_alpha_beta({integer_network(noisy_model({}))}, 1e-9);
  for (const Position position : random_positions({}, 100))
    ASSERT_TRUE(legal_moves(position).contains(result_at(*search, {position}).move));
}

}  // namespace
}  // namespace kalaha
