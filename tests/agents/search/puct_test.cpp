#include "agents/search/puct.h"

#include <set>

#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

TEST(Puct, AScoreIsTheValuePlusABonusThatVisitsWearDown) {
  const double bonus = 1.5 * std::sqrt(5.0);
  expect_scores(puct_scores(worked_node(), 1.5),
                {0.25 + bonus * 0.5 / 4, -0.25 + bonus * 0.3 / 2, bonus * 0.2});
}

TEST(Puct, DirichletNoiseHasTheMeanAndVarianceOfItsDistribution) {
  constexpr int kDraws = 40'000;
  Random random(1);
  for (const double alpha : {0.03, 0.3, 1.0, 5.0}) {
    Scores mean = Scores::Zero();
    double variance = 0;
    for (int i = 0; i < kDraws; ++i) {
      const Scores noise = dirichlet(Moves(0b11101), alpha, random);
      mean += noise / kDraws;
      variance += std::pow(noise[0] - 0.25, 2) / kDraws;
    }
    EXPECT_LT((mean - scores_of({0.25, 0, 0.25, 0.25, 0.25})).abs().maxCoeff(), 0.01);
    EXPECT_NEAR(variance / (0.25 * 0.75 / (4 * alpha + 1)), 1, 0.04) << alpha;
  }
}

TEST(Puct, NoiseTakesItsShareOfThePrior) {
  expect_scores(with_noise(scores_of({0.8, 0.2}), scores_of({0, 1}), 0.25), {0.6, 0.4});
}

TEST(Puct, ThePolicyIsTheShareOfVisitsAndTheMoveTheMostVisited) {
  Node node = worked_node();
  expect_scores(visit_shares(node), {0.75, 0.25, 0});
  node.visits = scores_of({1, 2, 2});
  EXPECT_EQ(most_visited(node), 1);
  node.visits = Scores::Zero();
  expect_scores(visit_shares(node), {0.5, 0.3, 0.2});
}

TEST(Puct, ADrawnMoveComesInProportionToItsVisits) {
  Random random(1);
  std::array<int, 3> counts = {};
  for (int i = 0; i < 10'000; ++i) ++counts.at(draw_by_visits(worked_node(), random));
  EXPECT_NEAR(counts[0], 7500, 150);
  EXPECT_EQ(counts[2], 0);
}

TEST(Puct, GivesTheVisitsAndValuesOfMctx) {
  for (const auto& row : data_rows("search-puct.tsv")) {
    SCOPED_TRACE(join(row, " "));
    const int simulations = std::stoi(row[1]);
    const SearchResult result = result_at(*make_search(toy({simulations, "puct"})), {at(row[0])});
    for (int pit = 0; pit < 6; ++pit) {
      EXPECT_EQ(result.visits[pit], scores_in(row[2])[pit]);
      EXPECT_NEAR(result.policy[pit], scores_in(row[2])[pit] / simulations, 1e-6);
    }
    EXPECT_NEAR(result.value, std::stod(row[3]), 1e-5);
  }
}

TEST(Puct, InSelfPlayNoiseVariesTheVisitsAndTemperatureOnlyTheFirstMoves) {
  const auto variety = [](double noise, int moves_made) {
    const auto search = make_search(
        toy({.simulations = 30, .name = "puct", .dirichlet_share = noise, .temperature_moves = 5}));
    Random random(1);
    std::set<PerPit<int>> visits;
    std::set<int> moves;
    for (int i = 0; i < 50; ++i) {
      const SearchResult result = result_at(*search, {start_position({}), &random, moves_made});
      visits.insert(result.visits);
      moves.insert(result.move);
    }
    return std::pair(visits.size() > 1, moves.size() > 1);
  };
  EXPECT_EQ(variety(0, 4), std::pair(false, true));
  EXPECT_EQ(variety(0, 5), std::pair(false, false));
  EXPECT_TRUE(variety(0.25, 5).first);
}

}  // namespace
}  // namespace kalaha
