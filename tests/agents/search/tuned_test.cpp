#include "agents/search/tuned/tuned.h"

#include <numeric>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "agents/exact/endgame_table.h"
#include "agents/search/tuned/formulas.h"
#include "tests/agents/search/toy_network.h"

// Counts this thread's allocations. The address sanitizer needs these functions for itself.
thread_local int64_t allocations = 0;
#ifndef __SANITIZE_ADDRESS__
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}
#endif

namespace kalaha {
namespace {

/// With the same noise on every call, if `noisy`.
std::vector<SearchResult> results_of(Search& search, const std::vector<Position>& positions,
                                     bool noisy = false) {
  std::vector<Random> streams(positions.size(), Random(0));
  std::vector<Root> roots(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    streams[i] = Random(i);
    roots[i] = {positions[i], noisy ? &streams[i] : nullptr};
  }
  std::vector<SearchResult> results(roots.size());
  search.search(roots, results);
  return results;
}

void expect_twins(const SearchParts& parts, const std::vector<Position>& positions) {
  const auto fast = make_forest(parts);
  const auto plain = make_plain_tuned(parts);
  for (const bool noisy : {false, true}) {
    const std::vector<SearchResult> results = results_of(*fast, positions, noisy);
    const std::vector<SearchResult> expected = results_of(*plain, positions, noisy);
    for (int i = 0; i < std::ssize(positions); ++i) {
      ASSERT_EQ(results[i], expected[i]) << i;
      ASSERT_EQ(fast->line(i, results[i].move), plain->line(i, results[i].move)) << i;
    }
  }
}

TEST(Tuned, TheForestGivesItsPlainTwinsResultsBitForBit) {
  ThreadPool pool(1);
  for (const Game& game : {Game(), game_of("kalah", 3, 2), game_of("capture=none", 7, 9)}) {
    const auto table = std::make_shared<EndgameTable>(game.rules, 6, pool, TableSource());
    const std::vector<Position> positions = random_positions(game, 60);
    for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
      for (const bool has_doubt : {false, true}) {
        const auto network = integer_network(
            noisy_model(game, {.width = 16, .blocks = 1, .value = kind, .has_doubt = has_doubt}));
        for (const int simulations : {0, 1, 16, 150}) {
          SCOPED_TRACE(fmt::format("{} pits, {} simulations", game.rules.pits(), simulations));
          expect_twins({network, {simulations}}, positions);
          expect_twins({network, {.simulations = simulations, .backs_up_mean = true}}, positions);
          expect_twins({network, {simulations, "tuned", 3}, table}, positions);
        }
      }
    }
  }
  expect_twins({integer_network(shipped_model_for({}, ModelSize::kLarge)), {300}},
               random_positions({}, 100));
}

TEST(Tuned, EachDepartureChangesTheSearchAndOnlyAProofSavesSimulations) {
  const std::vector<Position> positions = random_positions({}, 100);
  std::vector<std::vector<SearchResult>> seen;
  for (const unsigned without : {0, 1, 2, 4, 8, 16, 32, 64, 128, 255}) {
    const auto search = make_search(toy({.simulations = 40, .without = without}));
    const auto results = results_of(*search, positions);
    for (int i = 0; i < std::ssize(positions); ++i) {
      if (std::accumulate(results[i].visits.begin(), results[i].visits.end(), 0) == 40) continue;
      const SearchTree tree = search->tree(i);
      for (const int pit : legal_moves(positions[i]))
        ASSERT_TRUE(tree.nodes[0].branches[pit].is_exact) << without;
    }
    EXPECT_EQ(std::ranges::count(seen, results), 0) << without;
    seen.push_back(results);
  }
}

/// It finds all moves equally good, and is sure of that unless a stone lies in `doubted`.
class Doubter final : public Network {
 public:
  explicit Doubter(int doubted) : Network({{}, {.has_doubt = true}, {}}), doubted_(doubted) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < positions.size(); ++i)
      predictions[i] = {{}, 0, stones_in(positions[i].opponent, doubted_) == 2 ? 1.0F : -1.0F};
  }

 private:
  int doubted_;
};

TEST(Tuned, LooksWhereTheDoubtIs) {
  // Pit 1 leaves two stones in pit 2, and pit 3 leaves two in pit 4.
  const Root root = {at("1,1,1,1,0,0,0,1,1,1,0,0,0,0")};
  const auto visits_with = [&](int doubted, unsigned without) {
    const SearchSettings settings = {.simulations = 6, .without = without};
    return result_at(*make_search({std::make_shared<Doubter>(doubted), settings}), root).visits;
  };
  EXPECT_GT(visits_with(1, 0)[0], visits_with(3, 0)[0]);
  EXPECT_GT(visits_with(3, 0)[2], visits_with(1, 0)[2]);
  constexpr unsigned kNoDoubt = 1U << int(Departure::kDoubt);
  EXPECT_EQ(visits_with(1, kNoDoubt), visits_with(3, kNoDoubt));
}

TEST(Tuned, BelievesTheSideThatHasLessDoubt) {
  const TunedConstants constants = {.own_visits = 1};
  const auto blend = [&](float own_doubt, float line_doubt, float visits) {
    return blended_value(own_view(0, std::log(own_doubt), 20, constants), 10, std::log(line_doubt),
                         visits, constants);
  };
  EXPECT_NEAR(blend(1, 1, 1), 5, 1e-4);
  EXPECT_NEAR(blend(4, 1, 1), 8, 1e-4);
  EXPECT_NEAR(blend(1, 4, 1), 2, 1e-4);
  EXPECT_NEAR(blend(1, 4, 4), 5, 1e-4);
}

TEST(Tuned, TheSoftMaximumAddsOnlyForMovesThatComeClose) {
  PitVector q = only(Moves(0b11));
  EXPECT_NEAR(soft_maximum(q, 0, 2), std::log(2) / 2, 1e-5);
  q[1] = -10;
  EXPECT_NEAR(soft_maximum(q, 0, 2), 0, 1e-5);
}

TEST(Tuned, TheRoughLogarithmAndExponentialAreWithinSevenPercent) {
  for (int tenths = -200; tenths <= 200; ++tenths) {
    const float power = float(tenths) / 10;
    ASSERT_NEAR(rough_exp(power) / std::exp(power), 1, 0.07);
    ASSERT_NEAR(rough_log(rough_exp(power)), power, 1e-5);
  }
}

TEST(Tuned, AnUntrainedNetworkSolvesATinyGameExtraTurnsIncluded) {
  const Game game = game_of("kalaha", 2, 2);
  const std::vector<Position> roots = random_positions(game, 30);
  const auto solve = [&](ValueKind kind) {
    const auto network = integer_network(initial_model(game, {16, 1, kind}, Random(1)));
    return results_of(*make_search({network, {3000}}), roots);
  };
  const auto margins = solve(ValueKind::kMargin);
  const auto outcomes = solve(ValueKind::kOutcome);
  for (size_t i = 0; i < roots.size(); ++i) {
    const int exact = exhaustive_margin(game.rules, roots[i]);
    EXPECT_NEAR(margins[i].value, exact - roots[i].store_lead(), 0.2);
    EXPECT_NEAR(outcomes[i].value, kWinWorth * float(result_of(exact)), 0.2);
  }
}

TEST(Tuned, ASecondSearchAllocatesNothing) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations are not counted";
#endif
  Random random;
  std::vector<Root> roots;
  for (const Position position : random_positions({}, 64)) roots.push_back({position, &random});
  std::vector<SearchResult> results(32);
  const auto search = make_search({integer_network(noisy_model({}))});
  const int64_t at_first = allocations;
  search->search(std::span(roots).first(32), results);
  const int64_t before = allocations;
  search->search(std::span(roots).last(32), results);
  EXPECT_GT(before, at_first);
  EXPECT_EQ(allocations, before);
}

#ifdef __SSE__
TEST(Tuned, PicksALegalMoveInAProgramThatFlushesSubnormals) {
  Model model = noisy_model({});
  std::fill(model.weights.begin(), model.weights.end(), 0.0F);
  const auto search = make_search({integer_network(model), {0}});
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | 0x8040);
  const int move = result_at(*search, {at("0,0,1,1,0,0,0,1,1,1,1,1,1,0")}).move;
  _mm_setcsr(before);
  EXPECT_EQ(move, 3);
}
#endif

}  // namespace
}  // namespace kalaha
