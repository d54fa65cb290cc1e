#include "training/config.h"

#include "evaluation/config/tournament_plan.h"
#include "support/config/yaml_tree.h"
#include "tests/helpers.h"
#include "tests/training/fake_learner.h"
#include "training/run_state.h"
#include "training/storage/memory_check.h"

namespace kalaha {
namespace {

using Parts = std::vector<std::string>;

Config read(const std::string& yaml, const Parts& assignments = {}) {
  return parse_config(yaml, "c.yaml", assignments, FileChecks::kAll);
}

testing::AssertionResult is_refused(const std::string& yaml, const Parts& parts) {
  return refuses([&] { read(yaml); }, parts);
}

TEST(Config, AMisspeltKeyNamesTheFileTheLineAndTheNearestKey) {
  EXPECT_TRUE(is_refused("seed: 1\nselfplay:\n  simulatons: 8\n",
                         {"c.yaml:3", "'selfplay.simulatons'", "selfplay.simulations"}));
  EXPECT_TRUE(is_refused("lerner: {reuse: 1}", {"nearest is learner"}));
  EXPECT_TRUE(is_refused("pits: 4", {"game.pits"}));
  EXPECT_TRUE(refuses([] { read("", {"sead=1"}); }, {"override", "seed"}));
}

TEST(Config, AKeyGivenTwiceNamesBothLines) {
  EXPECT_TRUE(is_refused("seed: 1\n\nseed: 2\n", {"line 1", "line 3"}));
  EXPECT_TRUE(is_refused("game: {pits: 4}\ngame.pits: 5\n", {"line 1", "line 2"}));
}

TEST(Config, AWrongValueGetsTheExpectedTypeAndRange) {
  EXPECT_TRUE(is_refused("game: {pits: many}", {"game.pits", "integer from 1 to 7", "'many'"}));
  EXPECT_TRUE(is_refused("game: {pits: [4]}", {"integer, 1 to 7", "list"}));
  EXPECT_TRUE(is_refused("game: 4", {"section"}));
  EXPECT_TRUE(is_refused("learner: {reuse: .inf}", {"finite"}));
  EXPECT_TRUE(is_refused("learner: {reuse: .nan}", {"finite"}));
}

TEST(Config, ADecimalCommaAndATabAreNamed) {
  EXPECT_TRUE(is_refused("learner:\n  learning_rate: 0,001\n", {"c.yaml:2", "comma"}));
  EXPECT_TRUE(is_refused("learner: {learning_rate: 0,001}\n", {"comma", "'0,001'"}));
  EXPECT_TRUE(is_refused("game:\n\tpits: 4\n", {"c.yaml:2", "tab"}));
}

TEST(Config, AllMistakesAreReportedAtOnce) {
  EXPECT_TRUE(
      is_refused("sed: 1\nthreads: 0\nevaluation: {opponents: [gredy]}\nnetwork: {init: ./missing}",
                 {"c.yaml:1", "c.yaml:2", "c.yaml:3", "c.yaml:4"}));
}

TEST(Config, OtherSpellingsGiveTheSameConfig) {
  const std::string clean = "game:\n  rules: kalah\n  stones: 10\nstop:\n  games: 1000000\n";
  std::string utf16 = "\xff\xfe";
  for (const char c : clean) utf16 += {c, '\0'};
  for (const std::string& saved :
       Parts{utf16,
             "\xef\xbb\xbfgame:\r\n  rules: Kalah\r\n  stones: 010\r\nstop: {games: "
             "1e6}\r\nlearner:\r\n",
             "---\ngame: {rules: capture=both,leftovers=owner, stones: '10'}\nstop.games: "
             "1_000_000\t# many\n---\n",
             "base: &base {rules: kalah, stones: 3}\ngame:\n  <<: *base\n  stones: 10\nstop: {<<: "
             "[{games: 1000000}, {games: 5}]}"}) {
    EXPECT_EQ(to_yaml(read(saved)), to_yaml(read(clean))) << saved;
  }
}

TEST(Config, InputPastTheLimitsIsRefused) {
  std::string bomb = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 60; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  EXPECT_TRUE(is_refused(bomb, {"limit"}));
  EXPECT_TRUE(is_refused("a: &a [*a]", {"itself"}));
  EXPECT_TRUE(is_refused("a: " + std::string(100'000, '['), {"limit"}));
  EXPECT_TRUE(is_refused("seed: 1\n---\nseed: 2\n", {"document"}));
  EXPECT_TRUE(is_refused(",", {"c.yaml:1"}));
  EXPECT_TRUE(is_refused(std::string(kMaxYamlBytes + 1, '#'), {"limit"}));
}

TEST(Config, NamedLimitsReplaceOthersAndNoneLiftsOne) {
  EXPECT_EQ(read("").stop, (Limits{100'000, 0}));
  EXPECT_EQ(read("stop: {time: 2m}").stop, (Limits{0, 120}));
  const std::string both = "stop: {games: 50, time: 1s}";
  EXPECT_EQ(read(both).stop, (Limits{50, 1}));
  EXPECT_EQ(read(both, {"stop.games=7"}).stop, (Limits{7, 0}));
  EXPECT_EQ(read(both, {"stop.time=none"}).stop, (Limits{50, 0}));
  EXPECT_EQ(read(both, {"stop.time=3s", "stop.games=7"}).stop, (Limits{7, 3}));
}

TEST(Config, WhatIsWrittenReadsBackTheSameWithAutoKept) {
  const Config config =
      read("", {"game.rules=capture=none", "evaluation.opponents=['random:name=a #b', mcts:5]",
                "stop.time=0.01ms"});
  EXPECT_EQ(to_yaml(read(to_yaml(config, true))), to_yaml(config));
  EXPECT_TRUE(contains(to_yaml(config), "threads: auto"));
}

TEST(Config, ANetworksOwnKeysCountAndAreStoredOnlyWithItsType) {
  EXPECT_EQ(to_string(read("network: {type: conv, kernel: 5}").network),
            "conv, 3 blocks of 64, kernel 5");
  EXPECT_EQ(read(to_yaml(read("network: {type: conv, kernel: 5}"))).network.keys.at("kernel"), 5);
  const Config other = read("network: {type: mlp, kernel: 5}");
  EXPECT_TRUE(other.network.keys.empty());
  EXPECT_FALSE(contains(to_yaml(other), "kernel"));
  EXPECT_TRUE(refuses([] { read("network: {type: cnv, kernel: 2.5}"); },
                      {"network.type", "conv", "network.kernel"}));
}

TEST(Config, OneThatNeedsTooMuchMemoryIsRefusedWithItsCause) {
  check_memory(read(""), {}, uint64_t{1} << 30);
  EXPECT_TRUE(refuses([] { check_memory(read("learner: {window: 1e9}"), {}, uint64_t{8} << 30); },
                      {"8.0 GB", "learner.window"}));
}

TEST(Config, TheShippedRecipesDifferInTheirSearchAndAreJudgedAlike) {
  const Config quick = read(contents(source_file("configs/quick.yaml")));
  for (const auto& [name, search] :
       {std::pair{"alphazero", "puct"}, {"gumbel", "gumbel"}, {"td", "one-ply"}}) {
    const Config recipe = read(contents(source_file(fmt::format("configs/{}.yaml", name))));
    EXPECT_EQ(recipe.selfplay.search.name, search);
    EXPECT_EQ(recipe.stop, quick.stop);
    EXPECT_EQ(recipe.evaluation.search.name, "tuned");
    EXPECT_EQ(recipe.evaluation.opponents, quick.evaluation.opponents);
  }
}

TEST(Config, TheShippedOnesAreValid) {
  EXPECT_EQ(read(contents(source_file("configs/kalah.yaml"))).game, game_of("kalah"));
  EXPECT_GT(read(contents(source_file("configs/strong.yaml"))).stop.seconds,
            read(contents(source_file("configs/quick.yaml"))).stop.seconds);
}

TEST(Config, TheReferencesInTheDocsAreUpToDate) {
  EXPECT_TRUE(contains(contents(source_file("docs/config.md")), config_reference()));
  EXPECT_TRUE(contains(contents(source_file("docs/evaluation.md")), tournament_reference()));
}

TEST(Config, TheMemoryCheckCountsTheTreesOfTheDeviceThatAutoChose) {
  const Config config = read("threads: 1\nselfplay: {simulations: 10000, parallel_games: 8192}");
  FakeLearner learner(config, alone());
  const auto check = [&] { check_memory(config, footprint_of(learner), uint64_t{4} << 30); };
  check();
  learner.device_name = "cuda:0";
  EXPECT_TRUE(refuses(check, {"selfplay.simulations"}));
}

}  // namespace
}  // namespace kalaha
