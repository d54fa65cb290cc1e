// Positions, batches and moves in the forms that other languages get.
#include "env/batch.h"
#include "env/move_path.h"
#include "env/notation.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

template <class Number>
std::vector<Number> numbers_of(const Rules& rules, Position position) {
  std::vector<Number> numbers(places_of(rules));
  write_numbers(rules, position, numbers.data());
  return numbers;
}

TEST(MovePath, ItsStepsLeadToTheBoardThatPlayGivesForEverySwitchAndSize) {
  for (const Switches switches : all_switches()) {
    for (int pits = 1; pits <= kMaxPits; ++pits) {
      const Game game = {Rules(switches, pits), 2 * (pits % 4) + 3};
      for (const Position position : random_positions(game, 200)) {
        ASSERT_EQ(position_of(game.rules, numbers_of<int64_t>(game.rules, position)), position);
        for (const int pit : legal_moves(position)) {
          std::vector<int> board = numbers_of<int>(game.rules, position);
          std::array<int, 4> by_kind{};
          for (const PathStep step : path_of(game.rules, position, pit)) {
            ASSERT_TRUE(step.stones > 0 && board.at(step.from) >= step.stones);
            board.at(step.from) -= step.stones;
            board.at(step.to) += step.stones;
            by_kind.at(size_t(step.kind)) += step.stones;
          }
          const auto [after, gain, captured, next] = play(game.rules, position, pit);
          ASSERT_EQ(board,
                    numbers_of<int>(game.rules, next == Next::kTurn ? after.flipped() : after));
          ASSERT_EQ(by_kind[0], stones_in(position.own, pit) + by_kind[3]);
          ASSERT_EQ(by_kind[1], captured);
        }
      }
    }
  }
}

/// The plain twin of the arrays is one game at a time. Each array has a row to spare, which must
/// stay.
void expect_arrays_of(const BatchEnvironment& batch) {
  const Rules& rules = batch.game().rules;
  const size_t rows = batch.size() + 1;
  std::vector<uint8_t> positions(rows * places_of(rules), 99);
  std::vector<uint8_t> legal(rows * rules.pits(), 99);
  std::vector<int16_t> rewards(rows, 999);
  std::vector<Next> nexts(rows, Next::kAgain);
  auto expected = std::tuple(positions, legal, rewards, nexts);
  for (int i = 0; i < batch.size(); ++i) {
    write_numbers(rules, batch.position(i), &std::get<0>(expected)[i * places_of(rules)]);
    for (int pit = 0; pit < rules.pits(); ++pit)
      std::get<1>(expected)[i * rules.pits() + pit] = uint8_t(batch.legal(i).contains(pit));
    std::get<2>(expected)[i] = int16_t(batch.reward(i));
    std::get<3>(expected)[i] = batch.next(i);
  }
  batch.write_positions(positions.data());
  batch.write_legal(reinterpret_cast<bool*>(legal.data()));
  batch.write_results(rewards.data(), nexts.data());
  ASSERT_TRUE(std::tie(positions, legal, rewards, nexts) == expected);
}

TEST(BatchArrays, AgreeWithOneGameAtATimeOnEveryInstructionSet) {
  on_each_instruction_set([] {
    for (int pits = 1; pits <= kMaxPits; ++pits) {
      for (const int size : {1, 64, 150}) {
        BatchEnvironment batch(game_of("kalah", pits, 12), size);
        Random random(1);
        std::vector<uint8_t> moves(size);
        for (int step = 0; step < 100; ++step) {
          batch.choose_random_moves(random, moves);
          batch.check_and_step(std::vector<int64_t>(moves.begin(), moves.end()));
          ASSERT_NO_FATAL_FAILURE(expect_arrays_of(batch));
        }
      }
    }
  });
}

TEST(BatchArrays, OneIllegalActionAnywhereIsNamedAndNoGameMoves) {
  on_each_instruction_set([] {
    BatchEnvironment batch({}, 150);
    batch.check_and_step(std::vector<uint8_t>(150, 2));
    const Position before = batch.position(0);
    for (const int game : {0, 63, 64, 149}) {
      for (const int64_t action : {2L, 6L, 7L, 8L, 255L, 256L, -1L, -256L, 1L << 32}) {
        std::vector<int64_t> actions(150);
        actions[game] = action;
        EXPECT_TRUE(refuses([&] { batch.check_and_step(actions); },
                            {fmt::format("game {}: ", game), fmt::format("'{}'", action)}));
      }
    }
    EXPECT_TRUE(
        refuses([&] { batch.check_and_step(std::vector<int64_t>(151, -1)); }, {"151 moves"}));
    for (int i = 0; i < batch.size(); ++i) ASSERT_EQ(batch.position(i), before);
  });
}

}  // namespace
}  // namespace kalaha
