// The solver for one bound, with a guide, and resumed.
#include <csignal>

#include "tests/program.h"

namespace kalaha {
namespace {

using Proving = Program;

Words with(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST_F(Proving, ABoundIsProvenWithItsMoveOrRefuted) {
  const Words solve = {"solve", "--stones", "2", "--at-least"};
  const Json proven = run(with(solve, {"+3", "--json"})).json();
  EXPECT_TRUE(proven["proven"] == true && proven["move"] == 5 && proven["low"] == 4);
  EXPECT_TRUE(proven["high"] >= 4 && proven["nodes"] > 0 && proven["finished"] == true);
  const Json refuted = run(with(solve, {"5", "--json"})).json();
  EXPECT_TRUE(refuted["proven"] == false && refuted["move"].is_null() && refuted["high"] == 4);
  EXPECT_TRUE(contains(run(with(solve, {"1"})).out, "at least +1 is proven, by pit 5"));
  EXPECT_TRUE(contains(run(with(solve, {"-30"})).out, "at least -30 is proven"));
  expect_refusal(with(solve, {"win"}), "--at-least");
}

TEST_F(Proving, EachLineOfAListGetsItsAnswerAlsoWhereTheGameIsOver) {
  const std::vector<Json> lines = run({"solve", "-", "--at-least", "0", "--json"},
                                      "0,0,0,0,0,0,25,0,0,0,0,0,0,23\n"
                                      "0,0,1,2,2,1,15,1,0,11,1,0,1,13\n"
                                      "0,0,0,0,0,1,10,1,0,0,0,0,0,36\n")
                                      .json_lines();
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_TRUE(lines[0]["proven"] == true && lines[0]["move"].is_null() && lines[0]["high"] == 2);
  EXPECT_TRUE(lines[1]["proven"] == true && lines[1]["move"] >= 5);
  EXPECT_EQ(lines[2]["proven"], false);
  expect_refusal({"solve", "-", "--state", "s"}, "one position");
}

TEST_F(Proving, AnyNetworkForTheRulesMayGuide) {
  const Words solve = {"solve", "--stones", "2", "--table", "8", "--json", "--guide"};
  const Json plain = run(with(solve, {"none"})).json();
  here.write("noise.safetensors", serialize(noisy_model(game_of("kalaha", 6, 2))));
  for (const char* guide : {"pretrained", "pretrained:size=large", "noise.safetensors"})
    EXPECT_EQ(run(with(solve, {guide})).json(), plain);
  expect_refusal(with(solve, {"minimax:4"}), "--guide");
  expect_refusal(with(solve, {"missing"}), "missing");
  expect_refusal(with(solve, {"noise.safetensors", "--rules", "kalah"}), "another game");
  expect_refusal(with(solve, {"pretrained", "--pits", "4"}), "no pretrained model");
}

TEST_F(Proving, ASuiteKeepsToItsRangeAndIsTheSameWithAnyGuide) {
  const Words suite = {"suite", "--positions", "12", "--min-stones", "17", "--max-stones"};
  run(with(suite, {"19", "--out", "plain.tsv"}));
  run(with(suite, {"19", "--out", "guided.tsv", "--guide", "pretrained"}));
  EXPECT_EQ(contents(here / "plain.tsv"), contents(here / "guided.tsv"));
  const Json phases =
      run({"eval", "greedy", "--suite", "plain.tsv", "--json"}).json()["suite"]["phases"];
  EXPECT_TRUE(phases.front()["fewest_stones"] == 17 && phases.back()["most_stones"] == 19);
  expect_refusal(with(suite, {"16", "--out", "none.tsv"}), "--min-stones 17 is above");
}

TEST_F(Proving, ATimeLimitOrASignalGivesTheBoundsSoFar) {
  const Words open = {"solve", "--stones", "8", "--table", "8", "--state", "s", "--at-least", "1"};
  const Json first = run(with(open, {"--time", "500ms", "--json"})).json();
  EXPECT_TRUE(first["proven"].is_null() && first["finished"] == false);
  EXPECT_TRUE(first["low"] == -96 && first["high"] == 96);
  const Finished second = stop_at(with(open, {"--json"}), "is between -96 and +96", SIGINT);
  EXPECT_TRUE(second.last_line()["proven"].is_null());
  EXPECT_GT(second.last_line()["nodes"], first["nodes"]);
  EXPECT_TRUE(contains(second.err, "the same command goes on"));
  expect_refusal({"solve", "--stones", "8", "--state", "s"}, "another question");
  const Json value = run({"solve", "--stones", "8", "--time", "200ms", "--json"}).json();
  EXPECT_TRUE(value["value"].is_null() && value["finished"] == false && value["low"] < 0);
}

TEST_F(Proving, KilledAgainAndAgainItEndsWithTheSameAnswer) {
  const Words solve = {"solve", "--table", "14", "--at-least", "8", "--state", "s", "--json"};
  const auto saved = [&] {
    return path_exists(here / "s/facts.bin") ? file_size(here / "s/facts.bin") : 0;
  };
  int kills = 0;
  for (int resume = 0; resume < 6; ++resume) {
    const uintmax_t before = saved();
    Running running(here, solve);
    ASSERT_TRUE(eventually([&] { return saved() > before || !running.output_so_far().empty(); }));
    running.signal(SIGKILL);
    kills += int(running.finish().status == 128 + SIGKILL);
  }
  EXPECT_GT(kills, 1);
  const Json answer = run(solve).json();
  EXPECT_TRUE(answer["proven"] == true && answer["move"] == 3 && answer["low"] <= 10);
}

TEST_F(Proving, AFullDiskEndsTheWorkAndLosesNoEarlierWork) {
  const Words open = {"solve", "--stones", "8", "--table", "4", "--state", "s", "--at-least", "1"};
  const Words timed = with(open, {"--time", "500ms", "--json"});
  const Json first = run(timed).json();
  const Finished full = Running(here, open, file_size(here / "s/facts.bin") + 1000).finish();
  EXPECT_TRUE(full.status == 1 && contains(full.err, "cannot write"));
  EXPECT_GE(run(timed).json()["nodes"], first["nodes"]);
}

}  // namespace
}  // namespace kalaha
