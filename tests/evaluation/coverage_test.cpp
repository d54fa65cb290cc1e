#include "evaluation/truth/coverage.h"

#include "evaluation/truth/reference_suite.h"
#include "evaluation/truth/suite_generator.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(Coverage, EverySuiteThatShipsCoversItsGameAndNoLargerOne) {
  for (const char* rules : {"kalaha", "kalah"}) {
    for (const int stones : {4, 5, 6}) {
      const Game game = game_of(rules, 6, stones);
      const Reach reach = reach_of(shipped_suite(game));
      EXPECT_EQ(basis_for(game, reach), Basis::kSuite) << to_string(game);
      EXPECT_EQ(describe_endgames(game, reach), "");
      EXPECT_EQ(basis_for(game_of(rules, 6, 12), reach), Basis::kMatches);
    }
  }
}

TEST(Coverage, ALargeGamesSuiteIsOnlyAnEndgameAndSaysHowFarItGoes) {
  ThreadPool pool(2);
  const Game game = game_of("kalah", 7, 7);
  const Reach reach = reach_of(generate_quick_suite(game, 120, pool));
  EXPECT_EQ(basis_for(game, reach), Basis::kMatches);
  EXPECT_TRUE(contains(describe_endgames(game, reach), "to 18 of the 98 stones in play"));
}

TEST(Coverage, NeitherNoSuiteNorAFewEarlyPositionsCoverAGame) {
  EXPECT_EQ(basis_for({}, reach_of(Suite())), Basis::kMatches);
  EXPECT_EQ(describe_endgames({}, reach_of(Suite())), "");
  std::vector<int> stones(100, 24);
  std::fill_n(stones.begin(), 4, 48);
  EXPECT_EQ(basis_for({}, reach_of(stones)), Basis::kMatches);
  stones[4] = 25;
  EXPECT_EQ(basis_for({}, reach_of(stones)), Basis::kSuite);
}

}  // namespace
}  // namespace kalaha
