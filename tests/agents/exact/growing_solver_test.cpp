#include "agents/exact/growing_solver.h"

#include "support/system/locks.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

class Growing : public testing::Test {
 public:
  /// The size of the table at each try.
  std::vector<int> tables_for(const Game& game, const GrowingSolver::Work& work) {
    std::vector<int> sizes;
    GrowingSolver(game.rules, resources)
        .work_on(start_position(game), {.pool = &pool},
                 [&](Solver& solver, const SolveOptions& options) {
                   sizes.push_back(solver.table().stones());
                   work(solver, options);
                 });
    return sizes;
  }

  Scratch here;
  ThreadPool pool{1};
  SolverResources resources = {&pool, kDefaultMemoryBudget, {}, {here / "cache"}};
};

TEST_F(Growing, AnEasyProofInALargeGameGetsOnlyASmallTable) {
  const Game game = game_of("avalanche");
  Bounds bounds = {};
  const std::vector<int> sizes = tables_for(game, [&](Solver& solver, const SolveOptions& options) {
    bounds = solver.prove(start_position(game), 1, options);
  });
  EXPECT_GE(bounds.low, 1);
  EXPECT_LE(sizes.back() + 5, suitable_table_stones(game.rules, 48, resources.memory));
}

SLOW_TEST_F(Growing, HardWorkGetsTheWholeTableAndTheSameValuesAndFindsItInTheCacheNextTime) {
  const Game game = game_of("kalaha", 6, 3);
  Solution solution;
  const auto solve = [&](Solver& solver, const SolveOptions& options) {
    solution = solver.solve(start_position(game), options);
  };
  const std::vector<int> sizes = tables_for(game, solve);
  EXPECT_GT(sizes.size(), 1U);
  EXPECT_EQ(sizes.back(), suitable_table_stones(game.rules, 36, resources.memory));
  const Solution grown = solution;
  EXPECT_EQ(tables_for(game, solve), std::vector{sizes.back()});
  EXPECT_TRUE(grown.value == 0 && grown.move_values == solution.move_values);
}

TEST_F(Growing, ATableThatIsAskedForIsTakenAtOnce) {
  resources.table_stones = 13;
  EXPECT_EQ(tables_for({}, [](Solver& /*solver*/, const SolveOptions& /*options*/) {}),
            std::vector{13});
}

TEST_F(Growing, WaitingForAnotherBuilderIsTold) {
  const Path folder = here / "cache/tables/kalaha-6";
  make_folders(folder);
  std::optional<FolderLock> other = FolderLock::try_take(folder);
  std::string told;
  resources.source.warn = [&](const std::string& message) {
    told += message;
    other.reset();
  };
  make_table({}, 8, resources);
  EXPECT_TRUE(contains(told, "waiting for another process"));
}

}  // namespace
}  // namespace kalaha
