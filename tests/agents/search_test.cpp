#include <numeric>

#include "agents/gumbel_search.h"
#include "agents/network_agent.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

std::vector<SearchResult> search(const Model& model, std::span<const Position> roots,
                                 SearchSettings settings) {
  GumbelSearch searcher;
  searcher.use(integer_network(model));
  std::vector<SearchResult> results(roots.size());
  searcher.search(roots, {}, settings, results);
  return results;
}

TEST(SequentialHalving, SpendsTheBudgetOnEverFewerMoves) {
  EXPECT_EQ(halving_schedule(4, 16), (std::vector{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5}));
  EXPECT_EQ(halving_schedule(1, 3), (std::vector{0, 1, 2}));
}

TEST(GumbelSearch, VisitsAndPolicyCoverExactlyTheLegalMoves) {
  const std::vector<Position> roots = random_positions({}, 100);
  for (const BackUp rule : {BackUp::kBest, BackUp::kMean}) {
    const std::vector<SearchResult> results = search(noisy_model({}), roots, {23, 4, 1.5, rule});
    for (size_t i = 0; i < roots.size(); ++i) {
      const SearchResult& result = results[i];
      ASSERT_EQ(std::accumulate(result.visits.begin(), result.visits.end(), 0), 23);
      ASSERT_NEAR(std::accumulate(result.policy.begin(), result.policy.end(), 0.0), 1, 1e-5);
      ASSERT_TRUE(legal_moves(roots[i]).contains(result.move));
    }
  }
}

TEST(GumbelSearch, AnUntrainedNetworkSolvesATinyGameExtraTurnsIncluded) {
  const Game game = game_of("kalaha", 2, 2);
  const std::vector<Position> roots = random_positions(game, 30);
  const SearchSettings wide = {3000, kMaxPits, 0.05};
  const auto margins = search(initial_model(game, {16, 1}, Random(1)), roots, wide);
  const auto outcomes =
      search(initial_model(game, {16, 1, ValueKind::kOutcome}, Random(1)), roots, wide);
  for (size_t i = 0; i < roots.size(); ++i) {
    const int exact = exhaustive_margin(game.rules, roots[i]);
    EXPECT_NEAR(margins[i].value, exact - roots[i].store_lead(), 0.2);
    EXPECT_NEAR(outcomes[i].value, kWinWorth * float(result_of(exact)), 0.2);
  }
}

TEST(NetworkAgent, ItsMoveDependsOnThePositionAlone) {
  const Player player = network_player("", integer_network(noisy_model({})), {40});
  std::vector<Turn> turns;
  for (const Position position : random_positions({}, 120)) turns.push_back({position});
  player.make()->choose(turns);
  Random random;
  for (const Turn& turn : turns)
    ASSERT_EQ(player.make()->analyze(turn.position, random).move, turn.move);
}

TEST(NetworkAgent, WithATableItsValuesAreExactThere) {
  const Game game = game_of("kalah", 3, 2);
  ThreadPool pool(1);
  const auto table = std::make_shared<EndgameTable>(game.rules, 9, pool, TableSource());
  const auto agent = make_network_agent(integer_network(noisy_model(game)), {4}, table);
  Random random;
  for (const Position position : random_positions(game, 100)) {
    if (table->covers(position))
      ASSERT_EQ(agent->analyze(position, random).value, exhaustive_margin(game.rules, position));
  }
}

}  // namespace
}  // namespace kalaha
