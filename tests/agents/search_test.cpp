#include <numeric>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "agents/bot.h"
#include "agents/deep_search.h"
#include "agents/gumbel_search.h"
#include "agents/network_agent.h"
#include "tests/helpers.h"

// Counts this thread's allocations.
thread_local int64_t allocations = 0;
[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}

namespace kalaha {
namespace {

std::vector<SearchResult> search(const Model& model, std::span<const Position> roots,
                                 SearchSettings settings) {
  GumbelSearch searcher;
  searcher.use(integer_network(model));
  std::vector<SearchResult> results(roots.size());
  searcher.search(roots, {}, settings, results);
  return results;
}

TEST(SequentialHalving, SpendsTheBudgetOnEverFewerMoves) {
  EXPECT_EQ(halving_schedule(4, 16), (std::vector{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5}));
  EXPECT_EQ(halving_schedule(1, 3), (std::vector{0, 1, 2}));
}

TEST(GumbelSearch, VisitsAndPolicyCoverExactlyTheLegalMoves) {
  const std::vector<Position> roots = random_positions({}, 100);
  for (const BackUp rule : {BackUp::kBest, BackUp::kMean}) {
    const std::vector<SearchResult> results = search(noisy_model({}), roots, {23, 4, 1.5, rule});
    for (size_t i = 0; i < roots.size(); ++i) {
      const SearchResult& result = results[i];
      ASSERT_EQ(std::accumulate(result.visits.begin(), result.visits.end(), 0), 23);
      ASSERT_NEAR(std::accumulate(result.policy.begin(), result.policy.end(), 0.0), 1, 1e-5);
      ASSERT_TRUE(legal_moves(roots[i]).contains(result.move));
    }
  }
}

TEST(GumbelSearch, AnUntrainedNetworkSolvesATinyGameExtraTurnsIncluded) {
  const Game game = game_of("kalaha", 2, 2);
  const std::vector<Position> roots = random_positions(game, 30);
  const SearchSettings wide = {3000, kMaxPits, 0.05};
  const auto margins = search(initial_model(game, {16, 1}, Random(1)), roots, wide);
  const auto outcomes =
      search(initial_model(game, {16, 1, ValueKind::kOutcome}, Random(1)), roots, wide);
  for (size_t i = 0; i < roots.size(); ++i) {
    const int exact = exhaustive_margin(game.rules, roots[i]);
    EXPECT_NEAR(margins[i].value, exact - roots[i].store_lead(), 0.2);
    EXPECT_NEAR(outcomes[i].value, kWinWorth * float(result_of(exact)), 0.2);
  }
}

TEST(GumbelSearch, ASecondSearchAllocatesNothing) {
  const std::vector<Position> roots = random_positions({}, 64);
  std::vector<SearchResult> results(32);
  std::vector<Random> noise(32);
  GumbelSearch searcher;
  searcher.use(integer_network(noisy_model({})));
  const int64_t at_first = allocations;
  searcher.search(std::span(roots).first(32), noise, {}, results);
  const int64_t before = allocations;
  searcher.search(std::span(roots).last(32), noise, {}, results);
  EXPECT_GT(before, at_first);
  EXPECT_EQ(allocations, before);
}

#ifdef __SSE__
TEST(GumbelSearch, PicksALegalMoveInAProgramThatFlushesSubnormals) {
  Model model = noisy_model({});
  std::fill(model.weights.begin(), model.weights.end(), 0.0F);
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | 0x8040);
  const int move = search(model, std::array{at("0,0,1,1,0,0,0,1,1,1,1,1,1,0")}, {0})[0].move;
  _mm_setcsr(before);
  EXPECT_EQ(move, 3);
}
#endif

TEST(DeepSearch, ProvesTheValueOfEveryMoveInATinyGameWithAnUntrainedNetwork) {
  for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
    const Game game = game_of("kalaha", 3, 2);
    DeepSearch searcher(integer_network(initial_model(game, {16, 1, kind}, Random(1))), nullptr,
                        60);
    for (const Position position : random_positions(game, 60)) {
      const SearchResult result = searcher.search(position, true);
      for (const int pit : legal_moves(position)) {
        const Outcome outcome = play(game.rules, position, pit);
        const int after = exhaustive_margin(game.rules, outcome.after);
        const int margin = outcome.next == Next::kTurn ? -after : after;
        ASSERT_EQ(result.q[pit], reward(kind, margin - position.store_lead(), Next::kOver, margin));
      }
      ASSERT_EQ(result.q[searcher.search(position, false).move], result.value);
    }
  }
}

TEST(DeepSearch, GivesALegalMoveHoweverShortTheTime) {
  DeepSearch searcher(integer_network(noisy_model({})), nullptr, 1e-9);
  for (const Position position : random_positions({}, 100)) {
    ASSERT_TRUE(legal_moves(position).contains(searcher.search(position, false).move));
  }
}

TEST(Bot, PlaysAsTheAgentOfThatNameAndRefusesWhatHasNoMove) {
  Bot bot("pretrained:8", game_of("kalah"));
  Random random;
  for (const Position position : random_positions(bot.game(), 20)) {
    ASSERT_EQ(bot.move(position),
              player_named("pretrained:8", bot.game()).make()->move_in(position, random));
  }
  EXPECT_TRUE(refuses([&] { bot.move({in_store(30), in_store(18)}); }, {"over"}));
  EXPECT_TRUE(refuses([&] { bot.analyze({in_pit(6, 1), in_pit(0, 1)}); }, {"pit 7"}));
  EXPECT_TRUE(refuses([&] { bot.move({in_pit(1, 200), in_pit(0, 1)}); }, {"168 stones"}));
  EXPECT_TRUE(refuses([] { Bot("minimix"); }, {"minimax"}));
}

TEST(NetworkAgent, ItsMoveDependsOnThePositionAlone) {
  const Player player = network_player("", integer_network(noisy_model({})), {40});
  std::vector<Turn> turns;
  for (const Position position : random_positions({}, 120)) turns.push_back({position});
  player.make()->choose(turns);
  Random random;
  for (const Turn& turn : turns)
    ASSERT_EQ(player.make()->analyze(turn.position, random).move, turn.move);
}

TEST(NetworkAgent, WithATableItsValuesAreExactThere) {
  const Game game = game_of("kalah", 3, 2);
  ThreadPool pool(1);
  const auto table = std::make_shared<EndgameTable>(game.rules, 9, pool, TableSource());
  const auto agent = make_network_agent(integer_network(noisy_model(game)), {4}, table);
  Random random;
  for (const Position position : random_positions(game, 100)) {
    if (table->covers(position))
      ASSERT_EQ(agent->analyze(position, random).value, exhaustive_margin(game.rules, position));
  }
}

}  // namespace
}  // namespace kalaha
