#include "agents/search/gumbel.h"

#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

TEST(Tree, ANodesValueIsTheMeanOfItsVisitsAndItsPriorLeavesOutEmptyPits) {
  EXPECT_DOUBLE_EQ(worked_node().mean_value(), (2 + 6 - 2) / 5.0);
  Node node(at("1,0,1,0,1,1,1,0"));
  node.receive({{0, 9, std::log(3.0F)}, 0});
  expect_scores(node.prior, {0.25, 0, 0.75});
  EXPECT_EQ(node.argmax(scores_of({-2, 5, -1})), 2);
  EXPECT_EQ(node.argmax(scores_of({-2, std::nan(""), -1})), 2);
}

TEST(Gumbel, TheMixedValueWeighsVisitedMovesByTheirPriors) {
  Node node = worked_node();
  EXPECT_NEAR(mixed_value(node), (2 + 4 * (0.5 * 2 - 0.3 * 2) / 0.8) / 5, 1e-6);
  node.visits = node.total = Scores::Zero();
  EXPECT_EQ(mixed_value(node), 2);
}

TEST(Gumbel, CompletedQGivesUnvisitedMovesTheMixedValue) {
  expect_scores(completed_q(worked_node()), {2, -2, 0.8});
}

TEST(Gumbel, RescalingRunsFromZeroToOneOverTheBoardsPits) {
  expect_scores(rescaled(scores_of({3, 2, 6, 100}), 3), {0.25, 0, 1});
  expect_scores(rescaled(scores_of({3, 3, 3}), 3), {0, 0, 0});
}

TEST(Gumbel, SigmaGrowsWithTheMostVisits) {
  expect_scores(sigma(scores_of({1, 0, 0.7}), worked_node(), {}), {5.3, 0, 3.71});
  expect_scores(sigma(scores_of({1}), worked_node(), {.c_visit = 7, .c_scale = 2}), {20});
}

TEST(Gumbel, TheImprovedLogitsAddSigmaToThePriors) {
  expect_scores(improved_logits(worked_node(), 3, {}),
                {std::log(0.5) + 5.3, std::log(0.3), std::log(0.2) + 3.71});
}

TEST(Gumbel, TheShortfallIsThePolicyLessTheShareOfVisits) {
  expect_scores(shortfall(worked_node(), scores_of({0.7, 0.1, 0.2})), {0.1, -0.1, 0.2});
}

TEST(Gumbel, SequentialHalvingSpendsTheBudgetOnEverFewerMoves) {
  EXPECT_EQ(halving_schedule(4, 16), (std::vector{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5}));
  EXPECT_EQ(halving_schedule(6, 4), (std::vector{0, 0, 0, 0}));
  EXPECT_EQ(halving_schedule(1, 3), (std::vector{0, 1, 2}));
}

struct GumbelWithGivenNoise : Gumbel {
  GumbelWithGivenNoise(const SearchParts& parts, const Root& root, const Node& node)
      : Gumbel(parts, root, node) {
    noise = given;
  }
  static inline Scores given;
};

TEST(Gumbel, GivesTheMovesVisitsPoliciesAndValuesOfMctx) {
  for (const auto& row : data_rows("search-gumbel.tsv")) {
    SCOPED_TRACE(join(row, " "));
    GumbelWithGivenNoise::given = scores_in(row[3]);
    TreeSearch<GumbelWithGivenNoise> search(
        toy({.simulations = std::stoi(row[1]), .considered_moves = std::stoi(row[2])}));
    const SearchResult result = result_at(search, {at(row[0])});
    EXPECT_EQ(result.move + 1, std::stoi(row[4]));
    for (int pit = 0; pit < 6; ++pit) {
      EXPECT_EQ(result.visits[pit], scores_in(row[5])[pit]);
      EXPECT_NEAR(result.policy[pit], scores_in(row[6])[pit], 1e-5);
    }
    EXPECT_NEAR(result.value, std::stod(row[7]), 1e-5);
  }
}

TEST(Gumbel, WithOneSimulationItsNoiseDrawsMovesFromThePrior) {
  constexpr int kDraws = 20'000;
  const Position start = start_position({});
  const Scores prior =
      softmax(scores_of({6 / 8.0, 11 / 8.0 + 1 / 64.0, 16 / 8.0 + 2 / 64.0, 4 / 8.0 + 3 / 64.0,
                         9 / 8.0 + 4 / 64.0, 14 / 8.0 + 5 / 64.0, -HUGE_VAL, -HUGE_VAL}));
  const auto search = make_search(toy({1, "gumbel"}));
  Random random(1);
  Scores shares = Scores::Zero();
  for (int i = 0; i < kDraws; ++i)
    shares[result_at(*search, {start, &random}).move] += 1.0 / kDraws;
  EXPECT_LT((shares - prior).abs().maxCoeff(), 0.01);
  EXPECT_EQ(result_at(*search, {start}).move, 2);
}

}  // namespace
}  // namespace kalaha
