// One number for each search, which any change to a shipped model's moves or values changes.
//
// The certificates in docs/measurements.md hold for these numbers. Whoever changes one, by a new
// model, a constant of a search or the rounding of the network, must certify again.
#include <bit>

#include "tests/helpers.h"

namespace kalaha {
namespace {

uint64_t signature(const std::string& agent_name) {
  uint64_t sum = 0;
  const auto add = [&](uint64_t word) { sum = scramble(sum + word + 1); };
  std::vector<Game> games = {game_of("kalaha", 6, 3), game_of("kalaha", 6, 5),
                             game_of("kalaha", 6, 6)};
  for (const Rules& rules : pretrained_rules()) games.push_back({rules, 4});
  for (const Game& game : games) {
    const std::unique_ptr<Agent> agent = player_named(agent_name, game).make();
    Random unused;
    std::vector<Turn> turns;
    for (const Position position : random_positions(game, 50)) turns.push_back({position, &unused});
    agent->choose(turns);
    for (const Turn& turn : turns) {
      add(static_cast<uint64_t>(turn.move));
      for (const std::optional<double> value : agent->analyze(turn.position, unused).move_values) {
        if (value) add(std::bit_cast<uint64_t>(*value + 0.0));  // The sum has no negative zero.
      }
    }
  }
  return sum;
}

void expect_signature(const std::string& agent_name, uint64_t expected) {
  on_each_instruction_set([&] { EXPECT_EQ(signature(agent_name), expected) << agent_name; });
}

TEST(Signature, OfTheNetworkAloneIsUnchanged) {
  expect_signature("pretrained:0", 0x4692926f2d29d368);
}

TEST(Signature, OfTheTunedSearchIsUnchanged) {
  expect_signature("pretrained:64", 0x96db0e56d7f6ccc6);
}

SLOW_TEST(Signature, OfTheTunedSearchWithATableIsUnchanged) {
  expect_signature("pretrained:256,table=10", 0xd663ebffe795dd82);
}

TEST(Signature, OfGumbelIsUnchanged) {
  expect_signature("pretrained:64,search=gumbel", 0x23edff6af4d67176);
}

TEST(Signature, OfPuctIsUnchanged) {
  expect_signature("pretrained:64,search=puct", 0x03ede11f1b6d6ffd);
}

TEST(Signature, OfOnePlyIsUnchanged) {
  expect_signature("pretrained:search=one-ply", 0xc7e32bbbb5e19910);
}

// With so little time it stops at its first look at the clock, which comes at a fixed node.
TEST(Signature, OfTimedAlphaBetaIsUnchanged) {
  expect_signature("pretrained:time=1e-12", 0x86b7d854e7db46ff);
}

}  // namespace
}  // namespace kalaha
