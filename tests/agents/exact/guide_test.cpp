// A guide may change the time, and never a value.
#include "agents/exact/guide/guide.h"

#include "agents/exact/guide/rehearsal.h"
#include "agents/exact/null_window.h"
#include "evaluation/truth/suite_generator.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

constexpr uint64_t kRoom = uint64_t{64} << 20;

class FormulaNetwork final : public Network {
 public:
  FormulaNetwork(const Model& model, std::function<float(Position)> value)
      : Network(model), value_(std::move(value)) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < positions.size(); ++i) predictions[i] = {{}, value_(positions[i])};
  }

 private:
  std::function<float(Position)> value_;
};

std::shared_ptr<const Network> guide_by(const Game& game, std::function<float(Position)> value,
                                        ValueKind kind = ValueKind::kMargin) {
  Model model;
  model.game = game;
  model.shape.value = kind;
  return std::make_shared<FormulaNetwork>(model, std::move(value));
}

float random_value(Position position) { return float(position.hash() % 81) / 2 - 20; }

std::shared_ptr<const EndgameTable> table_of(const Game& game, int stones) {
  ThreadPool pool(2);
  return std::make_shared<EndgameTable>(game.rules, stones, pool, TableSource());
}

/// It takes each position for the opposite of what it is, and so prefers the worst move.
std::shared_ptr<const Network> contrary_to(const Game& game,
                                           const std::shared_ptr<const EndgameTable>& truth) {
  return guide_by(game, [truth](Position position) { return -float(truth->lead(position)); });
}

THREADED_TEST(Guides, GiveTheExactValuesUnderEverySwitchHoweverBadTheyAre) {
  ThreadPool pool(2);
  for (const Switches switches : all_switches()) {
    const Game game = {Rules(switches, 3), 3};
    const auto truth = table_of(game, game.total_stones());
    const auto table = table_of(game, 4);
    for (const auto& guide :
         {guide_by(game, random_value), guide_by(game, random_value, ValueKind::kOutcome),
          contrary_to(game, truth), guide_by(game, [](Position) { return kLargestOutput; })}) {
      Solver solver(table, 1 << 20, game.total_stones(), guide, pool.size());
      for (const Position position : random_positions(game, 20)) {
        const Solution solution = solver.solve(position, {false, &pool});
        ASSERT_EQ(solution.value, position.store_lead() + truth->lead(position)) << to_string(game);
        ASSERT_EQ(solution.move, truth->best_move(position)) << to_string(game);
      }
    }
  }
}

SLOW_TEST(Guides, ReproduceTheReferenceSuitesWhetherGoodRandomOrContrary) {
  constexpr int kMost = 16;
  ThreadPool pool(2);
  for (const Game& game : {game_of("kalaha"), game_of("kalah")}) {
    const auto table = table_of(game, 9);
    for (const auto& [guide, most] : {std::pair(shipped_guide(game.rules), 24),
                                      {guide_by(game, random_value), kMost + 2},
                                      {contrary_to(game, table_of(game, kMost)), kMost}}) {
      Suite suite = tenth_of_reference(game);
      std::erase_if(
          suite, [&](const SolvedPosition& row) { return row.position.stones_in_play() > most; });
      ASSERT_GT(suite.size(), 50U);
      Solver solver(table, kRoom, most, guide, pool.size());
      pool.run(int(suite.size()), [&](int i, int /*worker*/) {
        EXPECT_EQ(solve_every_move(solver, suite[i].position).values, suite[i].values);
      });
    }
  }
}

SLOW_TEST(Guides, TheShippedOneProvesAWinInAFractionOfTheNodes) {
  const Game game = game_of("kalaha");
  const auto table = table_of(game, 16);
  Solver guided(table, kRoom, game.total_stones(), shipped_guide(game.rules));
  EXPECT_GE(guided.prove(start_position(game), 8).low, 8);
  const auto give_up = [&](const SolveProgress& progress) {
    if (progress.nodes > 3 * guided.nodes()) throw Interrupted();
  };
  Solver plain(table, kRoom, game.total_stones());
  EXPECT_THROW(plain.prove(start_position(game), 8, {.watch = give_up}), Interrupted);
}

TEST(Guides, ByDefaultOnlyLargeGamesWithAShippedModelHaveOne) {
  ThreadPool pool(1);
  const auto has_guide = [&](const char* rules, int stones) {
    return make_solver(game_of(rules).rules, stones, {&pool, kRoom, 4, {}})->guide() != nullptr;
  };
  EXPECT_TRUE(has_guide("kalaha", 38) && has_guide("kalah", 72));
  EXPECT_FALSE(has_guide("kalaha", 37));
  EXPECT_FALSE(has_guide("capture=none", 48));
}

THREADED_TEST(Guides, ARehearsalInTheMiddleOfOthersWorkChangesNoValue) {
  const Game game = game_of("kalah");
  Suite suite = tenth_of_reference(game);
  std::erase_if(suite,
                [](const SolvedPosition& row) { return row.position.stones_in_play() != 21; });
  ThreadPool pool(2);
  Solver solver(table_of(game, 10), kRoom, 21, guide_by(game, random_value), pool.size());
  solver.count_nodes(63'990'000);
  // Most of the first one is taken as done.
  solver.guide()->restore({.positions = 570'000});
  pool.run(int(suite.size()), [&](int i, int /*worker*/) {
    EXPECT_EQ(solve_every_move(solver, suite[i].position).values, suite[i].values);
  });
  EXPECT_TRUE(solver.guide()->lessons().costs->has_learned());
}

THREADED_TEST(Proving, ABoundHoldsJustUpToTheValueAndItsMoveReachesIt) {
  const Game game = game_of("kalaha", 4, 2);
  const auto truth = table_of(game, game.total_stones());
  for (const auto& guide : {guide_by(game, random_value), std::shared_ptr<const Network>()}) {
    for (const Position position : random_positions(game, 60)) {
      const int value = position.store_lead() + truth->lead(position);
      for (const int margin : {-99, value - 3, value - 1, value, value + 1, value + 2, 99}) {
        const Bounds bounds = Solver(table_of(game, 3), 1 << 16, 16, guide).prove(position, margin);
        ASSERT_TRUE(bounds.low <= value && value <= bounds.high);
        ASSERT_TRUE(margin <= value ? bounds.low >= margin : bounds.high < margin);
        ASSERT_EQ(bounds.move != kNoMove, margin <= value);
        if (bounds.move == kNoMove) continue;
        const Outcome outcome = play(game.rules, position, bounds.move);
        ASSERT_GE(position.store_lead() + back_up(outcome, truth->lead(outcome.after)), margin);
      }
    }
  }
}

THREADED_TEST(Proving, TheQuickSearchGivesATrueBoundOrGivesUp) {
  const Game game = game_of("kalah", 4, 2);
  const auto truth = table_of(game, game.total_stones());
  const auto table = table_of(game, 2);
  QuickSearch search(*table);
  Random random(1);
  std::array<int, 2> answered = {};
  for (const Position position : random_positions(game, 2000)) {
    if (table->covers(position)) continue;
    const int lead = truth->lead(position);
    const Claim claim = claim_of(position, lead - 4 + random.below(9));
    uint64_t nodes = 0;
    const std::optional<int> bound = search.test(claim, nodes);
    ++answered[bound.has_value()];
    if (!bound) continue;
    ASSERT_EQ(*bound >= claim.target, lead >= claim.target);
    ASSERT_TRUE(lead >= claim.target ? *bound <= lead : *bound >= lead);
  }
  EXPECT_TRUE(answered[0] > 0 && answered[1] > 1000);
}

class Rehearsing : public testing::Test {
 public:
  std::shared_ptr<const CostModel> rehearsed(uint64_t positions, int threads) const {
    ThreadPool pool(threads);
    auto model = std::make_shared<const CostModel>();
    rehearse({network, *table, {claim_of(start_position(game), 0)}, kRoom, 0, positions}, model, 0,
             pool, [&](std::shared_ptr<const CostModel> latest, uint64_t /*done*/) {
               model = std::move(latest);
             });
    return model;
  }

  Game game = game_of("kalah", 6, 3);
  std::shared_ptr<const Network> network = shipped_guide(game.rules);
  std::shared_ptr<const EndgameTable> table = table_of(game, 8);
};

THREADED_TEST_F(Rehearsing, LearnsTheSameOnAnyThreads) {
  const auto alone = rehearsed(20'000, 1);
  EXPECT_TRUE(alone->has_learned());
  EXPECT_TRUE(std::ranges::equal(alone->weights(), rehearsed(20'000, 3)->weights()));
}

SLOW_TEST_F(Rehearsing, ForecastsTheNodesOfShippedGuidesBetterThanTheRuleOfThumb) {
  const auto mean_error = [&](const std::shared_ptr<const CostModel>& costs) {
    MoveOrderer orderer(network, *table, kRoom);
    orderer.brief(costs, 0);
    double sum = 0;
    int count = 0;
    for (const Position position : random_positions(game, 1500)) {
      if (position.stones_in_play() < 14 || position.stones_in_play() > 24) continue;
      const Claim claim = claim_of(position, -position.store_lead());
      BoundsTable known(table->index(), 1 << 16);
      NullWindowSearch search(*table, known, {.orderer = &orderer});
      search.test(claim);
      sum += std::abs(std::log1p(double(search.take_nodes())) - orderer.cost_of(claim));
      ++count;
    }
    return sum / count;
  };
  EXPECT_LT(mean_error(rehearsed(300'000, 2)), 0.8 * mean_error(std::make_shared<CostModel>()));
}

}  // namespace
}  // namespace kalaha
