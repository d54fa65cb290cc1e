// Uses only the shared library, so that it can be built against one with a sanitizer.
#include <gtest/gtest.h>
#include <kalaha/c.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <memory>
#include <random>
#include <sstream>
#include <thread>
#include <vector>

#include "tests/labels.h"

namespace {

using Numbers = std::vector<int32_t>;
using BotHandle = std::unique_ptr<kalaha_bot, decltype(&kalaha_bot_free)>;

BotHandle bot_named(const char* agent, const char* game = nullptr) {
  return {kalaha_bot_new(agent, game), kalaha_bot_free};
}

Numbers start_of(const char* game = nullptr) {
  Numbers position(KALAHA_MAX_PLACES);
  position.resize(kalaha_start_position(game, position.data(), KALAHA_MAX_PLACES));
  return position;
}

std::vector<int> whole_game(kalaha_bot* bot) {
  const char* game = kalaha_bot_game(bot);
  Numbers position = start_of(game);
  const int length = static_cast<int>(position.size());
  std::vector<int> pits;
  while (kalaha_legal_moves(game, position.data(), length) > 0) {
    pits.push_back(kalaha_bot_move(bot, position.data(), length));
    if (kalaha_play(game, position.data(), length, pits.back(), position.data()) < 0) return {};
  }
  return pits;
}

testing::AssertionResult fails(bool failed, const std::string& part) {
  const std::string error = kalaha_last_error();
  if (failed && error.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << (failed ? "it failed with: " + error : "it succeeded");
}

TEST(C, TheRulesGiveTheStartTheLegalMovesAndWhatAMoveDoes) {
  EXPECT_EQ(start_of("pits=2 stones=3"), (Numbers{3, 3, 0, 3, 3, 0}));
  Numbers position = start_of();
  EXPECT_EQ(kalaha_play(nullptr, position.data(), 14, 2, position.data()), KALAHA_AGAIN);
  EXPECT_EQ(kalaha_legal_moves(nullptr, position.data(), 14), 0b111011);
  EXPECT_EQ(kalaha_play("", position.data(), 14, 5, position.data()), KALAHA_TURN);
  EXPECT_EQ(position, (Numbers{5, 5, 5, 5, 4, 4, 0, 4, 4, 0, 5, 5, 0, 2}));

  position = {0, 1, 0, 2, 3, 0};
  EXPECT_EQ(kalaha_play("rules=kalah pits=2", position.data(), 6, 1, position.data()), KALAHA_OVER);
  EXPECT_EQ(position, (Numbers{0, 0, 1, 0, 0, 5}));
  EXPECT_EQ(kalaha_legal_moves("pits=2", position.data(), 6), 0);
}

TEST(C, APathIsCountedWholeAndWrittenOnlyAsFarAsThereIsRoom) {
  const Numbers position = {1, 0, 0, 4, 2, 0};
  const char* game = "rules=kalah pits=2";
  ASSERT_EQ(kalaha_move_path(game, position.data(), 6, 0, nullptr, 0), 4);
  std::vector<kalaha_step> steps(4);
  ASSERT_EQ(kalaha_move_path(game, position.data(), 6, 0, steps.data(), 3), 4);
  Numbers flat;
  for (const kalaha_step& step : steps)
    flat.insert(flat.end(), {step.kind, step.from, step.to, step.stones});
  EXPECT_EQ(flat, (Numbers{KALAHA_SOW, 0, 1, 1, KALAHA_CAPTURE, 3, 2, 4, KALAHA_CAPTURE, 1, 2, 1, 0,
                           0, 0, 0}));
}

TEST(C, APathShowsWhereEachLapOfARelayBegins) {
  const Numbers position = {1, 1, 0, 0, 1, 0};
  std::vector<kalaha_step> steps(4);
  ASSERT_EQ(kalaha_move_path("rules=avalanche pits=2", position.data(), 6, 0, steps.data(), 0), 6);
  kalaha_move_path("rules=avalanche pits=2", position.data(), 6, 0, steps.data(), 4);
  Numbers flat;
  for (const kalaha_step& step : steps)
    flat.insert(flat.end(), {step.kind, step.from, step.to, step.stones});
  EXPECT_EQ(flat, (Numbers{KALAHA_SOW, 0, 1, 1, KALAHA_RELAY, 1, 1, 2, KALAHA_SOW, 1, 2, 1,
                           KALAHA_SOW, 1, 3, 1}));
}

TEST(C, ValuesAreFinalMarginsAndNanWhereThereIsNone) {
  const Numbers position = {0, 1, 0, 2, 3, 0};
  std::vector<double> values(2);
  const BotHandle bot = bot_named("minimax:4", "rules=kalah pits=2");
  ASSERT_EQ(kalaha_bot_values(bot.get(), position.data(), 6, values.data(), 2), 1);
  EXPECT_TRUE(std::isnan(values[0]));
  EXPECT_EQ(values[1], -4);
}

TEST(C, AModelInMemoryPlaysAsItsFileDoesAndBringsItsGame) {
  const std::string path = KALAHA_SOURCE_DIR "/models/pretrained/kalah.safetensors";
  std::stringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  std::string bytes = file.str();
  const BotHandle bot = {kalaha_bot_from_bytes(bytes.data(), bytes.size(), "8", "stones=3"),
                         kalaha_bot_free};
  EXPECT_TRUE(
      fails(!kalaha_bot_from_bytes(bytes.data(), bytes.size(), "sim=8", nullptr), "unknown key"));
  EXPECT_TRUE(fails(!kalaha_bot_from_bytes(bytes.data(), bytes.size(), nullptr, "rules=kalaha"),
                    "another game"));
  for (const size_t size : {size_t{0}, size_t{7}, size_t{100}, bytes.size() - 1})
    EXPECT_TRUE(fails(!kalaha_bot_from_bytes(bytes.data(), size, nullptr, nullptr),
                      "cannot use the model"));
  std::ranges::fill(bytes, 'x');

  ASSERT_STREQ(kalaha_bot_game(bot.get()), "rules=kalah pits=6 stones=3");
  EXPECT_GT(whole_game(bot.get()).size(), 5U);
  EXPECT_EQ(whole_game(bot.get()), whole_game(bot_named((path + ":8").c_str(), "stones=3").get()));
}

TEST(C, ASeedDecidesTheRandomMoves) {
  const BotHandle bot = bot_named("random");
  const std::vector<int> first = whole_game(bot.get());
  ASSERT_EQ(kalaha_bot_seed(bot.get(), 2), 0);
  EXPECT_NE(whole_game(bot.get()), first);
  ASSERT_EQ(kalaha_bot_seed(bot.get(), 1), 0);
  EXPECT_EQ(whole_game(bot.get()), first);
}

TEST(C, NullPointersAndTooLittleRoomAreErrors) {
  const BotHandle bot = bot_named("greedy");
  Numbers start = start_of();
  std::vector<double> values(6);
  EXPECT_TRUE(fails(!kalaha_bot_new(nullptr, nullptr), "agent is a null"));
  EXPECT_TRUE(fails(!kalaha_bot_from_bytes(nullptr, 9, nullptr, nullptr), "model is a null"));
  EXPECT_TRUE(
      fails(!kalaha_bot_new(KALAHA_SOURCE_DIR "/tests/data/format-3/conv.safetensors", nullptr),
            "only in LibTorch"));
  EXPECT_TRUE(fails(!kalaha_bot_game(nullptr), "bot is a null"));
  EXPECT_TRUE(fails(kalaha_bot_move(bot.get(), nullptr, 14) < 0, "position is a null"));
  EXPECT_TRUE(fails(kalaha_bot_seed(nullptr, 1) < 0, "bot is a null"));
  EXPECT_TRUE(fails(kalaha_start_position(nullptr, nullptr, 14) < 0, "position is a null"));
  EXPECT_TRUE(fails(kalaha_bot_move(nullptr, start.data(), 14) < 0, "bot is a null"));
  EXPECT_TRUE(fails(kalaha_legal_moves(nullptr, nullptr, 14) < 0, "position is a null"));
  EXPECT_TRUE(
      fails(kalaha_bot_values(nullptr, start.data(), 14, values.data(), 6) < 0, "bot is a null"));
  EXPECT_TRUE(
      fails(kalaha_bot_values(bot.get(), start.data(), 14, nullptr, 6) < 0, "values is a null"));
  EXPECT_TRUE(fails(kalaha_play(nullptr, start.data(), 14, 0, nullptr) < 0, "after is a null"));
  EXPECT_TRUE(
      fails(kalaha_move_path(nullptr, start.data(), 14, 0, nullptr, 1) < 0, "steps is a null"));
  EXPECT_TRUE(
      fails(kalaha_move_path(nullptr, start.data(), 14, 0, nullptr, -1) < 0, "room for -1"));
  EXPECT_TRUE(fails(kalaha_start_position(nullptr, start.data(), 13) < 0, "room for 14"));
  EXPECT_TRUE(
      fails(kalaha_bot_values(bot.get(), start.data(), 14, values.data(), 5) < 0, "room for 6"));
  kalaha_bot_free(nullptr);
}

TEST(C, BadNamesLengthsPositionsAndPitsAreErrorsThatChangeNothing) {
  EXPECT_TRUE(fails(!kalaha_bot_new("minimix", nullptr), "the nearest is minimax"));
  EXPECT_TRUE(fails(!kalaha_bot_new("pretrained", "pits=3"), "no pretrained model"));
  EXPECT_TRUE(fails(!kalaha_bot_new("pretrained", "stones=12"), "kalaha train house-rules"));
  EXPECT_TRUE(fails(!kalaha_bot_new("greedy", "stones=13"), "1 to 12"));
  const BotHandle bot = bot_named("pretrained");
  Numbers position = start_of();
  for (const int length : {INT_MIN, -14, 0, 13, 16, INT_MAX})
    EXPECT_TRUE(fails(kalaha_bot_move(bot.get(), position.data(), length) < 0, "has 14 numbers"));
  for (const int pit : {INT_MIN, -1, 6, 7, 8, INT_MAX})
    EXPECT_TRUE(fails(kalaha_play(nullptr, position.data(), 14, pit, position.data()) < 0,
                      "illegal action"));
  EXPECT_EQ(position, start_of());
  for (const int stones : {INT_MIN, -1, 169, 256 + 4, INT_MAX}) {
    position[3] = stones;
    EXPECT_TRUE(
        fails(kalaha_bot_move(bot.get(), position.data(), 14) < 0, "number 4 of the position"));
  }
  EXPECT_TRUE(fails(kalaha_bot_move(bot.get(), Numbers(14, 100).data(), 14) < 0, "holds 1400"));
  position = Numbers(14);
  EXPECT_TRUE(fails(kalaha_bot_move(bot.get(), position.data(), 14) < 0, "holds 0"));
  position[0] = 48;
  EXPECT_TRUE(fails(kalaha_bot_move(bot.get(), position.data(), 14) < 0, "the game is over"));
}

TEST(C, AnyNumbersGiveALegalMoveOrAnError) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const char* agent : {"pretrained:8", "pretrained:8,search=puct", "minimax:2", "mcts:8"}) {
    const BotHandle bot = bot_named(agent);
    int answered = 0;
    for (int trial = 0; trial < 300; ++trial) {
      Numbers position(14);
      for (int heaps = 0; heaps < 5; ++heaps)
        position[random() % 14] = int(random() % 170) >> random() % 6;
      std::vector<double> values(6);
      const int pit = kalaha_bot_values(bot.get(), position.data(), 14, values.data(), 6);
      ASSERT_EQ(pit >= 0, kalaha_legal_moves(nullptr, position.data(), 14) > 0);
      if (pit < 0) continue;
      ASSERT_GE(kalaha_move_path(nullptr, position.data(), 14, pit, nullptr, 0), position[pit]);
      ++answered;
    }
    EXPECT_GT(answered, 100);
  }
}

THREADED_TEST(C, SeparateBotsPlayFromSeparateThreadsAndEachThreadHasItsOwnError) {
  std::vector<std::vector<int>> games(4);
  std::vector<std::thread> threads;
  threads.reserve(games.size());
  kalaha_bot_game(nullptr);
  for (size_t i = 0; i < games.size(); ++i) {
    threads.emplace_back([&games, i] {
      EXPECT_STREQ(kalaha_last_error(), "");
      const std::string name = "bot" + std::to_string(i);
      kalaha_bot_new(name.c_str(), nullptr);
      games[i] = whole_game(bot_named("pretrained:16").get());
      EXPECT_TRUE(fails(true, name));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_TRUE(fails(true, "bot is a null"));
  EXPECT_GT(games[0].size(), 5U);
  for (const std::vector<int>& game : games)
    EXPECT_EQ(game, whole_game(bot_named("pretrained:16").get()));
}

}  // namespace
