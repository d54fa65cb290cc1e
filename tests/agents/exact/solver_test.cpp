#include "agents/exact/solver.h"

#include <thread>

#include "agents/naming/player_factory.h"
#include "evaluation/truth/suite_generator.h"
#include "support/stop.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

constexpr uint64_t kMemory = uint64_t{64} << 20;

std::shared_ptr<Solver> solver_for(const Game& game, ThreadPool& pool,
                                   std::optional<int> table = {}, uint64_t memory = kMemory) {
  return make_solver(game.rules, game.total_stones(), {&pool, memory, table, {}});
}

void expect_start_value(const std::vector<std::string>& row, const std::string& value,
                        const std::string& by_move) {
  const Game game = game_of(row[0], std::stoi(row[1]), std::stoi(row[2]));
  if (value == "-" || count_positions(game.rules.pits(), game.total_stones()) > 1e10) return;
  ThreadPool pool(3);
  const Solution solution =
      solver_for(game, pool)->solve(start_position(game), {by_move == "-", &pool});
  EXPECT_EQ(std::to_string(solution.value), value) << join(row, " ");
  if (by_move == "-") return;
  const auto expected = split(by_move, ",");
  for (int pit = 0; pit < game.rules.pits(); ++pit) {
    EXPECT_EQ(solution.move_values[pit], std::stoi(std::string(expected[pit]))) << join(row, " ");
  }
}

SLOW_TEST(Solver, ReproducesTheKnownValuesOfSmallerGames) {
  for (const auto& row : data_rows("values.tsv")) expect_start_value(row, row[3], row[4]);
  for (const char* file : {"boards.tsv", "relay-boards.tsv"}) {
    for (const auto& row : data_rows(file)) expect_start_value(row, row[4], "-");
  }
}

SLOW_TEST(Solver, ReproducesTheReferenceSuitesUpToThirtyStones) {
  ThreadPool pool(2);
  for (const std::string rules : {"kalaha", "kalah"}) {
    const Game game = game_of(rules);
    Suite suite = tenth_of_reference(game);
    std::erase_if(suite,
                  [](const SolvedPosition& row) { return row.position.stones_in_play() > 30; });
    suite.resize(std::min<size_t>(suite.size(), 300));
    ASSERT_EQ(suite.size(), 300U);
    const auto solver = solver_for(game, pool, 13);
    pool.run(int(suite.size()), [&](int i, int /*worker*/) {
      EXPECT_EQ(solve_every_move(*solver, suite[i].position).values, suite[i].values);
    });
  }
}

THREADED_TEST(Solver, AgreesWithExhaustiveSearchUnderEverySwitchWithAnyTable) {
  ThreadPool pool(2);
  for (const Switches switches : all_switches()) {
    for (const Game& game :
         {Game{Rules(switches, 2), 4}, Game{Rules(switches, 3), 2}, Game{Rules(switches, 4), 1}}) {
      for (const int table : {0, 5, 16}) {
        const auto solver = solver_for(game, pool, table, 1 << 16);
        for (const Position position : random_positions(game, 25)) {
          const Solution solution = solver->solve(position, {false, &pool});
          ASSERT_EQ(solution.value, exhaustive_margin(game.rules, position)) << to_string(game);
          ASSERT_EQ(solution.move, solver->solve(position, {.best_only = true}).move);
        }
      }
    }
  }
}

THREADED_TEST(Solver, ThreadsThatShareASearchFindWhatOneThreadFinds) {
  const Game game = game_of("kalaha", 4, 4);
  ThreadPool pool(4);
  EXPECT_EQ(solver_for(game, pool, 8)->solve(start_position(game), {false, &pool}).move_values,
            solver_for(game, pool, 12)->solve(start_position(game)).move_values);
}

THREADED_TEST(Solver, StopsOnRequestAndStillAnswersRightAfterwards) {
  const Game game = game_of("kalah", 6, 2);
  ThreadPool pool(2);
  const auto solver = solver_for(game, pool, 6);
  const auto interrupt = [](const SolveProgress& /*progress*/) { stop_requested = true; };
  EXPECT_THROW(solver->solve(start_position(game), {false, &pool, interrupt}), Interrupted);
  stop_requested = false;
  EXPECT_EQ(solver->solve(start_position(game), {true, &pool}).value, 6);
}

TEST(Solver, ATableOverTheBudgetIsRefused) {
  ThreadPool pool(1);
  EXPECT_TRUE(refuses([&] { solver_for({}, pool, 30); }, {"30 stones", "memory budget"}));
}

class TableCacheTest : public testing::Test {
 public:
  /// A fingerprint of the table's values.
  uint64_t load(const std::string& rules, const Path& cache) {
    ThreadPool pool(2);
    const auto tell = [&](int& count) {
      return [&](const std::string& text) {
        const std::scoped_lock lock(mutex);
        if (!text.starts_with("loading")) ++count;
      };
    };
    const EndgameTable table(game_of(rules).rules, 9, pool, {cache, tell(warnings), tell(builds)});
    uint64_t sum = 0;
    for (uint64_t number = 0; number < table.bytes(); ++number)
      sum = scramble(sum + uint64_t(table.lead(number, 0)));
    return sum;
  }

  Scratch folder;
  std::mutex mutex;
  int warnings = 0;
  int builds = 0;
};

THREADED_TEST_F(TableCacheTest, ADamagedCutOrForeignFileIsNoticedAndRebuilt) {
  const uint64_t expected = load("kalaha", folder.path());
  const int cold_builds = std::exchange(builds, 0);
  EXPECT_EQ(load("kalaha", folder.path()), expected);
  EXPECT_LT(builds, cold_builds);
  load("kalah", folder.path());
  EXPECT_EQ(warnings, 0);

  const Path file = folder / "tables/kalaha-6/009.table";
  const std::string good = contents(file);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& bad : {flipped, good.substr(0, 5000), std::string(),
                                 contents(folder / "tables/kalah-6/009.table")}) {
    write_atomically(file, {bad});
    EXPECT_EQ(load("kalaha", folder.path()), expected);
    EXPECT_EQ(std::exchange(warnings, 0), 1);
    EXPECT_TRUE(contents(file) == good);
  }
}

THREADED_TEST_F(TableCacheTest, TwoBuildersMayShareIt) {
  uint64_t other = 0;
  std::thread second([&] { other = load("kalaha", folder.path()); });
  const uint64_t first = load("kalaha", folder.path());
  second.join();
  EXPECT_TRUE(first == other && first == load("kalaha", ""));
  EXPECT_EQ(warnings, 0);
}

THREADED_TEST_F(TableCacheTest,
                ATableThatGrowsMeanwhileIsRightWhereverItCoversAndIsThenLoadedWhole) {
  const Rules rules;
  ThreadPool pool(1);
  const EndgameTable whole(rules, 10, pool, {});
  const std::vector<Position> positions = random_positions(game_of("kalaha", 6, 1), 300);
  const auto count_covered = [&](const EndgameTable& table) {
    return std::ranges::count_if(positions, [&](Position position) {
      if (!table.covers(position)) return false;
      EXPECT_EQ(table.lead(position), whole.lead(position));
      return true;
    });
  };
  {
    const EndgameTable growing(rules, 10, {folder.path()});
    while (count_covered(growing) < count_covered(whole)) std::this_thread::yield();
  }
  EXPECT_EQ(count_covered(EndgameTable(rules, 10, {folder.path()})), count_covered(whole));
}

THREADED_TEST_F(TableCacheTest, ATimedBotMovesAndEndsWithoutWaitingForItsTable) {
  ThreadPool pool(1);
  const SolverResources resources = {&pool, uint64_t{1} << 30, {}, {folder.path()}};
  {
    const Player player = PlayerFactory({}, resources, Purpose::kPlaying)
                              .prepare(parse_agent("pretrained:time=1ms,table=22"));
    Random unused;
    EXPECT_GE(player.make()->move_in(start_position({}), unused), 0);
    EXPECT_EQ(player.table, nullptr);
  }
  EXPECT_FALSE(path_exists(folder / "tables/kalaha-6/022.table"));
  const Player measured =
      PlayerFactory({}, resources).prepare(parse_agent("pretrained:time=1ms,table=10"));
  EXPECT_TRUE(measured.table->covers({in_pit(0, 5), in_pit(0, 5)}));
}

TEST_F(TableCacheTest, ALevelThatIsSetLaterTakesThePlaceOfTheClock) {
  ThreadPool pool(1);
  PlayerFactory factory({}, {&pool, uint64_t{1} << 30, {}, {folder.path()}}, Purpose::kPlaying);
  AgentSpec spec = parse_agent("pretrained:time=1ms,table=14");
  spec.level = 9;
  const Player player = factory.prepare(spec);
  EXPECT_TRUE(player.table->covers({in_pit(0, 7), in_pit(0, 7)}));
  const auto values = [](const Player& of) {
    Random unused;
    return of.make()->analyze(start_position({}), unused).value;
  };
  EXPECT_EQ(values(player), values(factory.prepare(parse_agent("pretrained:level=9,table=14"))));
}

THREADED_TEST_F(TableCacheTest, OneThatCannotBeWrittenIsOnlyAWarning) {
  EXPECT_EQ(load("kalaha", folder.write("a-file", "") / "cache"), load("kalaha", ""));
  EXPECT_EQ(warnings, 1);
}

}  // namespace
}  // namespace kalaha
