#include "agents/bot.h"
#include "agents/exact/endgame_table.h"
#include "agents/naming/agent_spec.h"
#include "agents/network_agent.h"
#include "agents/search/searches.h"
#include "env/batch.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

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
  for (const std::string& search : search_names()) {
    const Player player = network_player("", {integer_network(noisy_model({})), {40, search}});
    std::vector<Turn> turns;
    for (const Position position : random_positions({}, 120)) turns.push_back({position});
    player.make()->choose(turns);
    Random random;
    for (const Turn& turn : turns)
      ASSERT_EQ(player.make()->analyze(turn.position, random).move, turn.move) << search;
  }
}

TEST(NetworkAgent, WithATableItsValuesAreExactThere) {
  const Game game = game_of("kalah", 3, 2);
  ThreadPool pool(1);
  const auto table = std::make_shared<EndgameTable>(game.rules, 9, pool, TableSource());
  const auto agent = network_player("", {integer_network(noisy_model(game)), {4}, table}).make();
  Random random;
  for (const Position position : random_positions(game, 100)) {
    if (table->covers(position))
      ASSERT_EQ(agent->analyze(position, random).value, exhaustive_margin(game.rules, position));
  }
}

TEST(Analysis, ALineStartsWithTheMoveAndCanBePlayed) {
  const Scratch cache;
  Random random;
  for (const char* name : {"minimax:5", "minimax:time=1ms", "mcts:200", "pretrained:0",
                           "pretrained", "pretrained:time=1ms", "pretrained:search=puct,table=8"}) {
    const auto agent = player_named(name).make();
    for (Position position : random_positions({}, 60)) {
      const Analysis analysis = agent->analyze(position, random);
      ASSERT_EQ(analysis.line.at(0), analysis.move) << name;
      for (const int pit : analysis.line) {
        ASSERT_TRUE(legal_moves(position).contains(pit)) << name;
        position = play(Rules(), position, pit).after;
      }
    }
  }
}

TEST(Analysis, PerfectPlaysLineEndsTheGameWithItsValue) {
  const Scratch cache;
  const Game game = game_of("kalaha", 4, 2);
  const auto agent = player_named("perfect", game).make();
  Random random;
  for (Position position : random_positions(game, 30)) {
    const Analysis analysis = agent->analyze(position, random);
    int sign = 1;
    for (const int pit : analysis.line) {
      const Outcome outcome = play(game.rules, position, pit);
      position = outcome.after;
      if (outcome.next == Next::kTurn) sign = -sign;
    }
    ASSERT_TRUE(position.is_over());
    ASSERT_EQ(analysis.value, sign * position.store_lead());
  }
}

TEST(AgentName, ChoosesTheSearchAndItsConstants) {
  const SearchSettings puct = parse_agent("pretrained:200,search=PUCT,c_puct=3").search;
  EXPECT_TRUE(puct.name == "puct" && puct.c_puct == 3);
  const SearchSettings gumbel = parse_agent("pretrained:search=gumbel,c_visit=9,c_scale=1").search;
  EXPECT_TRUE(gumbel.c_visit == 9 && gumbel.c_scale == 1);
  EXPECT_EQ(parse_agent("pretrained:without=slope+best").search.without, 0b101U);
}

TEST(AgentName, AKeyThatWouldHaveNoEffectIsRefused) {
  for (const auto& [keys, cause] : {std::pair{"search=pcut", "puct"},
                                    {"c_puct=2", "only with the search puct"},
                                    {"search=puct,without=best", "only with the search tuned"},
                                    {"without=everything", "proofs"},
                                    {"time=1s,search=gumbel", "alpha-beta"}}) {
    const std::string name = std::string("pretrained:") + keys;
    EXPECT_TRUE(refuses([&name] { parse_agent(name); }, {cause}));
  }
}

TEST(Library, ABoardOrABatchThatCannotBeIsAnInputError) {
  for (const int pits : {-1, 0, 8}) EXPECT_TRUE(refuses([&] { Rules({}, pits); }, {"1 to 7 pits"}));
  for (const int stones : {0, 13}) {
    EXPECT_TRUE(refuses([&] { Bot("greedy", Game{{}, stones}); }, {"1 to 12 stones"}));
    EXPECT_TRUE(refuses([&] { BatchEnvironment({{}, stones}, 1); }, {"1 to 12 stones"}));
  }
  EXPECT_TRUE(refuses([] { BatchEnvironment({}, -100); }, {"-100 games"}));
  EXPECT_TRUE(refuses([] { BatchEnvironment({}, 5).step({}); }, {"0 moves for 5 games"}));
}

}  // namespace
}  // namespace kalaha
