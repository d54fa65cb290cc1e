#include "evaluation/truth/reference_suite.h"

#include "evaluation/truth/suite_generator.h"
#include "support/formats/checksum.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

class Reference : public testing::Test {
 public:
  std::string text(const Game& game, int threads = 2, const std::string& cache = "cache") {
    ThreadPool pool(threads);
    const TableSource source = {here / cache, [&](const std::string& line) { warnings += line; },
                                [&](const std::string& /*line*/) { worked = true; }};
    worked = false;
    return format_suite(game, reference_suite(game, {&pool, 1 << 24, {}, source}), "");
  }

  Scratch here;
  std::string warnings;
  std::atomic<bool> worked = false;
};

TEST_F(Reference, TheShippedOnesAreWholeAndOnlyForTheirOwnGame) {
  for (const char* rules : {"kalaha", "kalah"}) {
    for (const int stones : {4, 5, 6}) {
      const Game game = game_of(rules, 6, stones);
      const Suite suite = shipped_suite(game);
      EXPECT_EQ(suite.size(), 6000U);
      EXPECT_EQ(text(game), format_suite(game, suite, ""));
      EXPECT_FALSE(worked);
    }
    EXPECT_TRUE(shipped_suite(game_of(rules, 5, 4)).empty() &&
                shipped_suite(game_of(rules, 6, 7)).empty());
  }
}

// A guided solver made them.
SLOW_TEST_F(Reference, TheEndgamesOfTheLargerGamesHaveTheValuesOfAnUnguidedSolver) {
  ThreadPool pool(2);
  for (const char* rules : {"kalaha", "kalah"}) {
    const auto solver = make_solver(game_of(rules).rules, 24, {&pool, 1 << 26, 13, {}});
    for (const int stones : {5, 6}) {
      for (const SolvedPosition& row : tenth_of_reference(game_of(rules, 6, stones))) {
        if (row.position.stones_in_play() > 22) continue;
        EXPECT_EQ(solve_every_move(*solver, row.position).values, row.values);
      }
    }
  }
}

SLOW_TEST_F(Reference, AnotherGamesIsMadeOnceAndAlikeOnAnyThreads) {
  const Game game = game_of("kalah", 3, 3);
  const std::string made = text(game);
  EXPECT_TRUE(worked);
  EXPECT_EQ(text(game), made);
  EXPECT_FALSE(worked);
  EXPECT_EQ(text(game, 1, "other"), made);
  EXPECT_EQ(warnings, "");
}

// Users' published figures rest on these positions, so no change of the generator may move them.
SLOW_TEST_F(Reference, AnotherGamesStaysTheSameFromReleaseToRelease) {
  EXPECT_EQ(crc32c(text(game_of("kalaha", 4, 3))), 2'170'939'237U);
}

SLOW_TEST_F(Reference, ACacheThatIsCutShortEditedOrReadOnlyChangesNothing) {
  const Game game = game_of("kalah", 3, 3);
  const std::string made = text(game);
  const std::string name = "cache/suites/kalah-3-3.tsv";
  const std::string cached = contents(here / name);
  for (const std::string& damaged : {cached.substr(0, cached.find('\n', cached.size() / 2) + 1),
                                     replace_all(cached, "\t-2", "\t-4"), std::string()}) {
    here.write(name, damaged);
    EXPECT_EQ(text(game), made);
    EXPECT_TRUE(contains(std::exchange(warnings, ""), "is damaged"));
    EXPECT_EQ(contents(here / name), cached);
  }
  here.write("file", "");
  EXPECT_EQ(text(game, 2, "file"), made);
  EXPECT_TRUE(contains(warnings, "will not be cached"));
}

}  // namespace
}  // namespace kalaha
