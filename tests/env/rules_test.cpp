#include "env/batch.h"
#include "env/notation.h"
#include "env/perft.h"
#include "env/position_index.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

std::vector<uint64_t> counts_of(const std::vector<std::string>& row, int depth) {
  const Game game = game_of(row[0], std::stoi(row[1]), std::stoi(row[2]));
  ThreadPool pool(2);
  return perft(game.rules, start_position(game), depth, pool);
}

TEST(Rules, EveryReferenceMoveMatches) {
  for (const char* file : {"moves.tsv", "relay-moves.tsv"}) {
    for (const auto& row : data_rows(file)) {
      const Rules rules = game_of(row[0]).rules;
      const Outcome outcome = play(rules, at(row[1]), std::stoi(row[2]) - 1);
      ASSERT_EQ(to_string(rules, outcome.after), row[3]) << join(row, " ");
      ASSERT_EQ(to_string(outcome.next), row[4]) << join(row, " ");
    }
  }
}

SLOW_TEST(Rules, EveryReferenceCountMatches) {
  for (const auto& row : data_rows("perft.tsv")) {
    EXPECT_EQ(counts_of(row, std::stoi(row[3])).back(), std::stoull(row[4])) << join(row, " ");
  }
}

TEST(Rules, CountsMatchForEverySwitchAndSize) {
  for (const auto& [file, depth] : {std::pair{"boards.tsv", 8}, {"relay-boards.tsv", 5}}) {
    for (const auto& row : data_rows(file)) {
      std::vector<std::string> counts;
      for (const uint64_t count : counts_of(row, depth)) counts.push_back(std::to_string(count));
      EXPECT_EQ(join(counts, ","), row[3]) << join(row, " ");
    }
  }
}

TEST(Rules, AvalancheCanBeWonInTheFirstTurn) {
  const Game game = game_of("avalanche");
  Position position = start_position(game);
  for (const int pit : parse_moves(game.rules, "2,1,4,6,4,5,2,4")) {
    const Outcome outcome = play(game.rules, position, pit);
    ASSERT_EQ(outcome.next, Next::kAgain);
    position = outcome.after;
  }
  EXPECT_GT(position.store_lead() + play(game.rules, position, 5).gain, 24);
}

TEST(Rules, NamesHaveARelayOnlyIfThereIsOne) {
  EXPECT_EQ(to_string(parse_switches("capture=both,relay=none")),
            "capture=both,leftovers=empty-side");
  EXPECT_EQ(to_string(parse_switches("relay=own")),
            "capture=opposite,leftovers=empty-side,relay=own");
  EXPECT_EQ(to_string(parse_switches("relay=any,leftovers=owner,capture=none")), "avalanche");
}

TEST(Rules, AnExactLapCapturesTheStoneThatItJustGave) {
  const Outcome outcome = play({}, at("13,0,0,0,0,0,0,0,0,0,0,0,2,0"), 0);
  EXPECT_EQ(outcome.captured, 3);
  EXPECT_EQ(outcome.after, at("1,1,1,1,1,0,0,1,1,1,1,1,1,4"));
}

TEST(Rules, ACaptureThatEmptiesTheOpponentEndsTheGameAndHandsThemTheRest) {
  const Outcome outcome = play({}, at("1,0,0,0,0,9,5,0,0,0,0,3,0,5"), 0);
  EXPECT_EQ(outcome.next, Next::kOver);
  EXPECT_EQ(to_string({}, outcome.after), "0,0,0,0,0,0,8,0,0,0,0,0,0,15");
  EXPECT_EQ(outcome.gain, -7);
}

TEST(Rules, UnknownNamesAreRefused) {
  EXPECT_TRUE(refuses([] { parse_switches("oware"); }, {"'oware'"}));
  EXPECT_TRUE(refuses([] { parse_switches("capture=both,pie=yes"); }, {"'pie'"}));
  EXPECT_TRUE(refuses([] { parse_switches("capture=all"); }, {"capture", "'all'"}));
  EXPECT_TRUE(refuses([] { parse_switches("relay=yes"); }, {"relay", "'yes'", "own"}));
  for (const Switches switches : all_switches())
    EXPECT_EQ(parse_switches(to_string(switches)), switches);
}

void expect_agreement(const Game& game) {
  SCOPED_TRACE(to_string(game));
  BatchEnvironment batch(game, 70);
  std::vector<Position> positions(batch.size(), start_position(game));
  std::vector<uint8_t> moves(batch.size());
  Random random(1);
  for (int step = 0; step < 200; ++step) {
    batch.choose_random_moves(random, moves);
    batch.step(moves);
    for (int i = 0; i < batch.size(); ++i) {
      ASSERT_TRUE(legal_moves(positions[i]).contains(moves[i]));
      const Outcome outcome = play(game.rules, positions[i], moves[i]);
      const int margin = positions[i].store_lead() + outcome.gain;
      positions[i] = outcome.next == Next::kOver ? start_position(game) : outcome.after;
      ASSERT_TRUE(batch.position(i) == positions[i] && batch.next(i) == outcome.next &&
                  batch.reward(i) == outcome.gain && batch.margin(i) == margin &&
                  batch.legal(i) == legal_moves(positions[i]) &&
                  outcome.after.total_stones() == game.total_stones());
    }
  }
}

TEST(Batch, AgreesWithTheScalarRulesAndConservesStonesForEverySwitchAndSize) {
  for (const Switches switches : all_switches()) {
    for (int pits = 1; pits <= kMaxPits; ++pits) {
      for (int stones = 1; stones <= kMaxStonesPerPit; ++stones)
        expect_agreement({Rules(switches, pits), stones});
    }
  }
}

TEST(Batch, AgreesAndDrawsTheSameMovesOnEveryInstructionSet) {
  std::vector<uint8_t> first;
  on_each_instruction_set([&] {
    for (const char* rules : {"kalaha", "kalah", "avalanche", "relay=own"})
      expect_agreement(game_of(rules, 5, 9));
    std::vector<uint8_t> moves(200);
    Random random(1);
    BatchEnvironment({}, 200).choose_random_moves(random, moves);
    if (first.empty()) first = moves;
    EXPECT_EQ(moves, first);
  });
}

TEST(Rules, ForcedMovesPlayedAsOneKeepTheValue) {
  for (const char* rules : {"kalaha", "kalah"}) {
    const Game game = game_of(rules, 3, 2);
    const auto value_after = [&](const Outcome& outcome) {
      const int lead = outcome.next == Next::kOver ? 0
                                                   : exhaustive_margin(game.rules, outcome.after) -
                                                         outcome.after.store_lead();
      return back_up(outcome, lead);
    };
    for (const Position position : random_positions(game, 200)) {
      for (const int pit : legal_moves(position)) {
        const Outcome whole = play_until_a_choice(game.rules, position, pit);
        ASSERT_NE(legal_moves(whole.after).size(), 1);
        ASSERT_EQ(value_after(whole), value_after(play(game.rules, position, pit)));
      }
    }
  }
}

TEST(Batch, RandomMovesAreUniformOverTheLegalOnes) {
  BatchEnvironment batch({}, 30'000);
  for (int i = 0; i < batch.size(); ++i) batch.set_position(i, at("0,1,0,1,0,1,0,1,1,1,1,1,1,0"));
  std::vector<uint8_t> moves(batch.size());
  Random random(1);
  batch.choose_random_moves(random, moves);
  for (const int pit : {1, 3, 5})
    EXPECT_NEAR(double(std::count(moves.begin(), moves.end(), pit)), 10'000, 400);
}

TEST(PositionIndex, NumbersPositionsInOrderWithoutGaps) {
  for (int pits = 1; pits <= kMaxPits; ++pits) {
    const PositionIndex index(pits);
    uint64_t expected = 0;
    for (int stones = 0; stones <= 6; ++stones) {
      ASSERT_EQ(index.count_below(stones), expected);
      for (int own = 0; own <= stones; ++own) {
        for (const Side a : index.sides(own)) {
          for (const Side b : index.sides(stones - own))
            ASSERT_EQ(index.of({a + in_store(9), b}), expected++);
        }
      }
    }
  }
}

}  // namespace
}  // namespace kalaha
