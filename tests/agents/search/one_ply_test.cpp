#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

SearchResult one_ply(const std::string& position) {
  return result_at(*make_search(toy({.name = "one-ply"})), {at(position)});
}

TEST(OnePly, AMoveIsWorthItsGainAndTheValueOfWhatFollows) {
  // Pit 1 passes the turn, and the network gives the opponent -1.75. Pit 6 stores a stone and earns
  // an extra turn, for which it gives -2.5.
  const SearchResult result = one_ply("1,1,0,0,0,1,0,1,0,0,0,0,0,0");
  EXPECT_EQ(result.q[0], 0 + 1.75F);
  EXPECT_EQ(result.q[5], 1 - 2.5F);
  EXPECT_EQ(result.visits, (PerPit<int>{1, 1, 0, 0, 0, 1}));
  // The last move of a game stores one stone and collects the three left over.
  EXPECT_EQ(one_ply("0,0,0,0,0,1,0,3,0,0,0,0,0,0").value, 4);
}

TEST(OnePly, PlaysAndTeachesTheMoveOfGreatestValue) {
  const auto search = make_search(toy({.name = "one-ply"}));
  for (const Position position : random_positions({}, 200)) {
    const SearchResult result = result_at(*search, {position});
    ASSERT_EQ(result.value, result.q[result.move]);
    for (const int pit : legal_moves(position)) {
      ASSERT_LE(result.q[pit], result.value);
      ASSERT_EQ(result.policy[pit], pit == result.move ? 1 : 0);
    }
  }
}

}  // namespace
}  // namespace kalaha
