#include "training/self_play.h"

#include <set>

#include "agents/search/searches.h"
#include "tests/helpers.h"
#include "training/run_state.h"
#include "training/sample_source.h"
#include "training/td_targets.h"

namespace kalaha {
namespace {

/// A game of four moves, whose second explores.
std::vector<Step> short_game() {
  const auto step = [](int value, float reward, Next next, bool explored) {
    return Step{{{}, {}, int16_t(value * 128)}, reward, next, uint8_t(explored)};
  };
  return {step(0, 1, Next::kTurn, false), step(7, 9, Next::kTurn, true),
          step(2, 1, Next::kAgain, false), step(3, 5, Next::kOver, false)};
}

std::vector<float> values_of(const std::vector<Sample>& samples) {
  std::vector<float> values;
  values.reserve(samples.size());
  for (const Sample& sample : samples) values.push_back(float(sample.value) * Sample::kValueUnit);
  return values;
}

TEST(ValueTargets, TheResultIsWhatEachMoverWentOnToWin) {
  EXPECT_EQ(values_of(result_targets(short_game())), (std::vector<float>{-2, 3, 6, 5}));
}

TEST(ValueTargets, TdBlendsSearchAndResultAndIsCutAtExploration) {
  EXPECT_EQ(values_of(td_targets(short_game(), 0.5F)), (std::vector<float>{-3, 7, 3.5, 4}));
}

TEST(SelfPlay, AlphaZeroLearnsSharesOfVisitsAndWinsDrawsAndLosses) {
  const Config config = parse_config(contents(source_file("configs/alphazero.yaml")), "",
                                     {"selfplay.simulations=8", "selfplay.moves_per_round=200",
                                      "selfplay.parallel_games=32", "game.pits=4"});
  const RunState state = untrained_state(config);
  Shard shard = {state.games};
  play_shard(config, {},
             *make_search({integer_network(state.learner.model), config.selfplay.search}),
             config.selfplay.moves_per_round, shard);
  std::set<float> values;
  for (const FinishedGame& game : shard.finished) {
    for (const float value : values_of(game.samples)) values.insert(value);
    for (const Sample& sample : game.samples) {
      for (const uint16_t share : sample.policy)
        ASSERT_NEAR(std::remainder(share * Sample::kPolicyUnit, 1.0 / 8), 0, 1e-4);
    }
  }
  EXPECT_EQ(values, (std::set{-kWinWorth, 0.0F, kWinWorth}));
  EXPECT_EQ(shard.simulations, 32 * 200 * 8);
}

TEST(SelfPlay, StartsGamesWithEachStoneCountThatTheNetworkLearns) {
  std::set<int> totals;
  for (const GameInFlight& game :
       untrained_state(parse_config("game: {more_stones: [6, 3]}", "")).games) {
    totals.insert(game.head.position.total_stones());
  }
  EXPECT_EQ(totals, (std::set{36, 48, 72}));
}

TEST(SampleSource, GivesWholeGamesInTheOrderInWhichTheyBegan) {
  const Config config = parse_config("", "", {"selfplay.parallel_games=8", "network.width=16"});
  SampleSource source(config, integer_network(untrained_gated_model(config)));
  for (const GameInFlight& game : first_games(config)) {
    const std::vector<Sample> samples = source.play(1);
    EXPECT_EQ(samples.at(0).position, game.head.position);
    bool can_end = false;
    for (const int pit : legal_moves(samples.back().position))
      can_end |= play(config.game.rules, samples.back().position, pit).next == Next::kOver;
    EXPECT_TRUE(can_end);
  }
  EXPECT_TRUE(source.play(0).empty());
}

TEST(Replay, GivesEverySampleItsTurnBeforeAnyHasAnotherAndSpreadsEachBatch) {
  for (const int size : {1, 2, 100, 997, 3000}) {
    Replay replay(size);
    for (int i = 0; i < size; ++i) replay.add({{}, {}, int16_t(i)});
    std::vector<int> turns(size);
    for (int drawn = 0; drawn < 2 * size; drawn += 2) {
      for (const Sample& sample : replay.draw(12'345 + drawn, 2)) ++turns[sample.value];
    }
    EXPECT_EQ(turns, std::vector(size, 2));
    std::set<int> tenths;
    for (const Sample& sample : replay.draw(7, 40)) tenths.insert(10 * sample.value / size);
    EXPECT_EQ(tenths.size(), std::min(size, 10));
  }
}

}  // namespace
}  // namespace kalaha
