#include "agents/naming/agent_spec.h"
#include "evaluation/matches/match.h"
#include "evaluation/matches/openings.h"
#include "evaluation/truth/suite_score.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

double score_against(const std::string& agent, const std::string& opponent, int pairs,
                     const Game& game = {}) {
  ThreadPool pool(2);
  return play_matches(game.rules, {player_named(agent, game), player_named(opponent, game)},
                      {{0, 1}}, make_openings(game, {}, pairs, 1, pool), {pairs}, pool)[0]
      .results.score();
}

TEST(Minimax, PruningChangesNoValueAndAnalysisGivesTheMovePlayed) {
  Random random;
  for (const char* rules : {"kalaha", "kalah"}) {
    const Game game = game_of(rules);
    const auto agent = player_named("minimax:5", game).make();
    for (const Position position : random_positions(game, 150)) {
      const Analysis analysis = agent->analyze(position, random);
      ASSERT_EQ(analysis.value, exhaustive_margin(game.rules, position, 5));
      ASSERT_EQ(analysis.move_values[analysis.move], analysis.value);
      ASSERT_EQ(analysis.move, agent->move_in(position, random));
    }
  }
}

TEST(Minimax, GivenTimeItSolvesASmallGame) {
  const Game game = game_of("kalaha", 3, 2);
  const auto agent = player_named("minimax:time=60s", game).make();
  Random random;
  for (const Position position : random_positions(game, 40)) {
    ASSERT_EQ(agent->analyze(position, random).value, exhaustive_margin(game.rules, position));
  }
}

TEST(Minimax, DeeperSearchBlundersLess) {
  ThreadPool pool(2);
  const Suite suite = tenth_of_reference({});
  const auto rate = [&](const char* name) {
    return score_suite(suite, player_named(name), 1, pool).total.blunder_rate();
  };
  EXPECT_GT(rate("minimax:2"), 0.15);
  EXPECT_LT(rate("minimax:6"), 0.125);
  EXPECT_LT(rate("minimax:10"), 0.09);
}

TEST(Baselines, GreedyTakesTheLargestCapture) {
  Random random;
  EXPECT_EQ(player_named("greedy").make()->move_in(at("1,0,0,0,0,1,0,1,1,1,1,9,1,0"), random), 0);
}

SLOW_TEST(Baselines, EachBeatsTheOneBelowIt) {
  EXPECT_GT(score_against("greedy", "random", 50), 0.75);
  EXPECT_GT(score_against("mcts:2000", "greedy", 30), 0.7);
  EXPECT_GT(score_against("pretrained", "minimax:6", 50), 0.75);
}

// Steps are smallest with three stones and largest with six. The bounds allow for 600 games' noise.
SLOW_TEST(Levels, TheFirstLosesToRandomMovesAndEachStepIsEvenInTheShippedGames) {
  const auto level = [](int number) { return fmt::format("pretrained:level={}", number); };
  for (const Rules& rules : pretrained_rules()) {
    for (const Game& game : {Game{rules, 3}, Game{rules, 6}}) {
      EXPECT_LT(score_against(level(1), "random", 300, game), 0.47) << to_string(game);
      for (int number = 2; number < kMaxLevel; ++number) {
        EXPECT_NEAR(score_against(level(number), level(number - 1), 300, game), 0.69, 0.13)
            << to_string(game) << ", level " << number;
      }
    }
  }
}

SLOW_TEST(Baselines, TheShippedModelsBeatMinimaxInEachOfTheirGames) {
  uint64_t bytes = 0;
  for (const Path& file : list_folder(source_file("models/pretrained"))) bytes += file_size(file);
  EXPECT_LT(bytes, 8'000'000);
  for (const Rules& rules : pretrained_rules()) {
    for (const Game& game : {Game{rules, 3}, Game{rules, 4}, Game{rules, 5}, Game{rules, 6}}) {
      EXPECT_EQ(default_agent(game).kind, AgentKind::kPretrained);
      EXPECT_EQ(shipped_model_for(game, ModelSize::kLarge).game.rules, rules);
      EXPECT_GT(score_against("pretrained", "minimax:6", 30, game), 0.5) << to_string(game);
    }
  }
}

TEST(AgentNames, ABareValueIsTheFirstKey) {
  const AgentSpec spec = parse_agent("MiniMax:8,name=deep");
  EXPECT_TRUE(spec.kind == AgentKind::kMinimax && spec.budget.work == 8 && spec.label == "deep");
  EXPECT_DOUBLE_EQ(parse_agent("mcts:time=10ms").budget.seconds, 0.01);
  EXPECT_EQ(parse_agent("pretrained").budget.work, 64);
  EXPECT_EQ(parse_agent("pretrained:time=1s,threads=3").threads, 3);
}

TEST(AgentNames, ThePretrainedModelIsTheSmallOneAgainstTheClockAndAtALevelUnlessASizeIsGiven) {
  for (const Rules& rules : pretrained_rules()) {
    const Game game{rules, 4};
    const auto width = [&](const char* name) {
      return model_to_play(parse_agent(name), game).shape.width;
    };
    EXPECT_LT(width("pretrained:time=1s"), width("pretrained"));
    EXPECT_EQ(width("pretrained:time=1s"), width("pretrained:64,size=small"));
    EXPECT_EQ(width("pretrained:time=1s"), width("pretrained:level=10"));
    EXPECT_EQ(width("pretrained:time=1s,size=large"), width("pretrained"));
    const Model small = shipped_model_for(game, ModelSize::kSmall);
    const Model large = shipped_model_for(game, ModelSize::kLarge);
    EXPECT_EQ(known_stones(small.game, small.shape), known_stones(large.game, large.shape));
  }
}

TEST(AgentNames, APathMayHoldAColon) {
  const Scratch folder;
  const std::string path = folder.write("run:1", serialize(noisy_model({}))).string();
  EXPECT_EQ(parse_agent(path).budget.work, 64);
  EXPECT_EQ(parse_agent(path + ":0,table=8").table_stones, 8);
  EXPECT_EQ(parse_agent(path + ":0,name=a:b").label, "a:b");
}

TEST(AgentNames, EachMistakeIsNamed) {
  for (const auto& mistake : std::vector<std::pair<std::string, std::string>>{
           {"minmax:6", "nearest is minimax"},
           {"minimax:0", "depth"},
           {"minimax:sims=3", "'sims'"},
           {"minimax:3,time=1s", "only one"},
           {"random:3", "'3'"},
           {"pretrained:64,threads=2", "give time too"},
           {"pretrained:time=1s,threads=0", "threads"},
           {"mcts:5,sims=6", "twice"},
           {"./missing:3", "no such"},
           {"exec:/missing", "no program"},
           {"", "unknown agent"}}) {
    EXPECT_TRUE(refuses([&] { parse_agent(mistake.first); }, {mistake.second})) << mistake.first;
  }
}

}  // namespace
}  // namespace kalaha
