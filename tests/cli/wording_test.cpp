// A result says what it rests on, and a name means the same to every command.
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

using Wording = Program;

TEST_F(Wording, ASweepNamesItsWinner) {
  EXPECT_TRUE(contains(run({"eval", "random", "--against", "minimax:8", "--games", "2"}).out,
                       "<+234  a bound: minimax:8 won every game"));
}

TEST_F(Wording, AGauntletGivesASweepItsOwnBoundAndMarksNoOtherAgent) {
  here.script("bot", "exit 1");
  Words words = {"tournament", "minimax:4", "minimax:2", "exec:bot", "--gauntlet", "--games", "40"};
  const std::string table = run(words).out;
  for (const char* part : {">+287  a bound: won every game against exec:bot", "open, see below",
                           "forfeits", "in 40 games"})
    EXPECT_TRUE(contains(table, part));
  words.emplace_back("--json");
  const Json result = run(words).json();
  EXPECT_NEAR(result["ratings"][0]["elo_low"].get<double>(),
              result["matches"][1]["elo_low"].get<double>(), 0.01);
  EXPECT_EQ(result["ratings"][0]["swept"], Json({"exec:bot"}));
  EXPECT_TRUE(result["ratings"][1]["swept"].empty() && result["ratings"][1]["swept_by"].empty());
}

TEST_F(Wording, ASuiteThatRepeatsItsRowsIsNoSurerForIt) {
  const std::string rows = format_suite({}, tenth_of_reference({}), "");
  const auto low_end = [&](const std::string& text) {
    return run({"eval", "greedy", "--suite", here.write("suite.tsv", text), "--json"})
        .json()["suite"]["blunder_rate_low"];
  };
  EXPECT_EQ(low_end(rows + rows), low_end(rows));
}

TEST_F(Wording, AnalyzeWarnsOnlyOfStonesThatTheModelNeverSaw) {
  EXPECT_EQ(run({"analyze", "6,6,6,6,6,6,0,6,6,6,6,6,6,0"}).err, "");
  EXPECT_TRUE(contains(run({"analyze", "7,7,7,7,7,7,0,7,7,7,7,7,7,0"}).err,
                       "at most 72 stones in all, not 84"));
}

TEST_F(Wording, AnalyzeNamesBothValuesWhereTheyDiffer) {
  const std::string alone = run({"analyze", "--agent", "pretrained:0"}).out;
  EXPECT_TRUE(contains(alone, "the network's value of this position") &&
              contains(alone, "value after it"));
  for (const std::string agent :
       {"pretrained:0", "pretrained:level=1", "pretrained:9", "minimax:3"}) {
    const Json view = run({"analyze", "--agent", agent, "--json"}).json();
    EXPECT_EQ(view["value_of"] == "move",
              view["value"] == view["moves"][view["move"].get<int>() - 1]["value"])
        << agent;
  }
}

TEST_F(Wording, AnOptionIsObeyedOrRefused) {
  EXPECT_EQ(run({"export", "pretrained:size=small", "--out", "small.onnx"}).err, "");
  EXPECT_TRUE(contains(run({"export", "pretrained:8,size=small", "--out", "keys.onnx"}).err,
                       "not exported"));
  run({"export", "pretrained:size=small", "--out", "own.safetensors"});
  const Finished page = run({"export", "own.safetensors", "--stones", "8", "--out", "x.html"});
  EXPECT_TRUE(contains(page.out, "stones=8") && contains(page.err, "not 8"));
  EXPECT_TRUE(contains(contents(here / "x.html"), R"("knownStones":[3,4,5,6,8])"));
  EXPECT_TRUE(contains(contents(here / "x.html"), R"("stones":8)"));
  expect_refusal({"export", "own.safetensors", "--stones", "8", "--out", "x.onnx"},
                 "not learned 8");
  expect_refusal({"report", source_file("tests/data/format-1/run"), "--out", "x.pdf"}, ".html");
  expect_refusal({"completion", "bash", "--json"}, "--json");
  expect_refusal({"config", "--markdown", "--json"}, "not both");
  EXPECT_TRUE(
      contains(run({"eval", "random", "--games", "2", "--save", "x.json"}).err, "tab-separated"));
}

TEST_F(Wording, OneSetTakesSeveralKeysAndOtherOptionsSayToRepeatThem) {
  const Json config = run({"config", "--set", "seed=5", "game.pits=3", "quick", "--json"}).json();
  EXPECT_TRUE(config["seed"] == 5 && config["game.pits"] == 3 && config["stop.time"] == "60s");
  expect_refusal({"eval", "greedy", "--against", "random", "mcts"}, "repeat --against");
  EXPECT_FALSE(contains(run({"perft", "3", "4"}).err, "kalaha: kalaha"));
}

TEST_F(Wording, AValidListIsReadAsWritten) {
  for (const char* folder : {"lr=0.1", "sims=8"}) {
    make_folders(here / folder);
    here.write(std::string(folder) + "/model.safetensors", serialize(noisy_model({}, {16, 1})));
  }
  for (const auto& [list, agents] : std::vector<std::pair<std::string, Json>>{
           {R"(["greedy", "lr=0.1", random])", {"greedy", "lr=0.1", "random"}},
           {"[minimax:2, 'lr=0.1', minimax:3, ./sims=8]",
            {"minimax:2", "lr=0.1", "minimax:3", "./sims=8"}},
           {"[minimax:2, name=x, pretrained:4,search=puct,name=y]", {"x", "y"}}}) {
    here.write("t.yaml", "games: 2\nagents: " + list);
    const Json result = run({"tournament", "t.yaml", "--gauntlet", "--json"}).json();
    Json names = {result["matches"][0]["agent"]};
    for (const Json& match : result["matches"]) names.push_back(match["opponent"]);
    EXPECT_EQ(names, agents);
  }
  // The text alone decides, whatever folders there are.
  here.write("t.yaml", "agents: [minimax:2, lr=0.1]");
  expect_refusal({"tournament", "t.yaml"}, "unknown key 'lr'");
  here.write("t.yaml", "agents: [minimax:2, lr=0.1/seed-1]");
  expect_refusal({"tournament", "t.yaml"}, "put each value in quotes");
}

TEST_F(Wording, WhateverNamesAModelInOnePlaceDoesInAll) {
  make_folders(here / "run/checkpoints/round-1");
  for (const char* file : {"run/model.safetensors", "run/checkpoints/round-1/model.safetensors"})
    here.write(file, serialize(shipped_model_for({}, ModelSize::kLarge)));
  for (const std::string name : {"pretrained", "Pretrained:0", "run", "run/", "run:8",
                                 "run/checkpoints/round-1", "run/model.safetensors"}) {
    for (const Words& words : {Words{"analyze", "--agent", name},
                               Words{"export", name, "--out", "x.safetensors", "--force"},
                               Words{"config", "--set", "network.init=" + name, "network.width=192",
                                     "network.blocks=4"}}) {
      EXPECT_EQ(run(words).status, 0) << join(words, " ");
    }
  }
  expect_refusal({"export", "minimax:6", "--out", "y.html"}, "only networks");
  expect_refusal({"config", "--set", "network.init=greedy"}, "only networks");
}

}  // namespace
}  // namespace kalaha
