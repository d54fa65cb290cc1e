// The files through which users look inside: answers, trees and reviews of many games.
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

using Looking = Program;

constexpr const char* kTutorial = "0,0,0,1,2,6,13,1,3,1,0,0,1,20";

TEST_F(Looking, TheReferenceWorksFromAnyFolderUnlessAFileHasItsName) {
  const Words words = {"eval", "minimax:2", "--suite", "reference", "--json"};
  make_folders(here / "reference");
  EXPECT_NEAR(run(words).json()["suite"]["blunder_rate"].get<double>(), 0.183, 0.0005);
  remove(here / "reference");
  here.write("reference", format_suite({}, tenth_of_reference({}), ""));
  EXPECT_EQ(run(words).json()["suite"]["positions"], 600);
  expect_refusal({"eval", "greedy", "--suite", "REFERENCE", "--pits", "1"}, "no position");
}

TEST_F(Looking, TheAnswersAddUpToTheScoreAndCanBeAskedAgain) {
  const Json score = run({"eval", "greedy", "--suite", "reference", "--answers", "a.csv", "--json"})
                         .json()["suite"];
  const std::string text = contents(here / "a.csv");
  const std::vector<std::string_view> rows = words(text, "\n");
  ASSERT_EQ(rows.size(), 6001U);
  int stones = 0;
  int blunders = 0;
  for (const std::string_view row : std::span(rows).subspan(1)) {
    const std::vector<std::string_view> cells = split(row.substr(row.find('"', 1) + 2), ",");
    const auto number = [&](size_t column) { return std::stoi(std::string(cells.at(column))); };
    ASSERT_EQ(number(5 + number(1)), number(2)) << row;
    stones += number(4);
    blunders += number(5);
  }
  EXPECT_TRUE(score["blunders"] == blunders && score["stones_lost"] == stones / 6000.0);
  const Json again = run({"analyze", "-", "--agent", "greedy", "--json"},
                         fmt::format("{}\n{}\n", rows[0], rows[1]))
                         .json();
  EXPECT_TRUE(rows[1].starts_with(
      fmt::format("\"{}\",20,{},", again["position"].get<std::string>(), again["move"].dump())));
  expect_refusal({"eval", "greedy", "--suite", "reference", "--answers", "a.csv"}, "--force");
  expect_refusal({"eval", "greedy", "--answers", "b.csv"}, "needs a suite");
  expect_refusal({"eval", "greedy", "--suite", "reference", "--answers", "b.txt"}, "must be .csv");
}

TEST_F(Looking, ATreesFirstMovesAreThoseOfTheAnalysisAndItsVisitsAddUp) {
  for (const char* agent :
       {"pretrained:200", "pretrained:200,without=forced", "pretrained:200,table=13",
        "pretrained:table=15", "pretrained:200,search=gumbel", "pretrained:200,search=puct",
        "pretrained:search=one-ply", "mcts:200"}) {
    SCOPED_TRACE(agent);
    const Json answer =
        run({"analyze", kTutorial, "--agent", agent, "--tree", "t.json", "--force", "--json"})
            .json();
    const Json nodes = Json::parse(contents(here / "t.json"))["nodes"];
    std::map<int, int> below;
    std::map<int, Json> first;
    for (const Json& node : nodes) {
      if (node["parent"].is_null()) continue;
      below[node["parent"]] += node["visits"].get<int>();
      if (node["parent"] == 0) first[node["pit"]] = node;
    }
    EXPECT_EQ(nodes[0]["visits"], below[0]);
    for (const auto& [id, visits] : below) EXPECT_GE(nodes[id]["visits"], visits + int(id > 0));
    for (const Json& move : answer["moves"]) {
      ASSERT_EQ(first.contains(move["pit"]), move["visits"] != 0);
      if (move["visits"] == 0) continue;
      const Json& node = first.at(move["pit"]);
      EXPECT_NEAR(node["value"].get<double>(), move["value"].get<double>(), 1e-4);
      EXPECT_TRUE(move["visits"].is_null() || move["visits"] == node["visits"]);
      if (node["forced"].empty()) EXPECT_EQ(node["position"], move["after"]);
      if (!move["prior"].is_null())
        EXPECT_NEAR(node["prior"].get<double>(), move["prior"].get<double>(), 1e-5);
    }
  }
  expect_refusal({"analyze", "--agent", "minimax", "--tree", "u.json"}, "keeps no tree");
  expect_refusal({"analyze", "-", "--tree", "u.json"}, "one position");
  expect_refusal({"analyze", "--tree", "u.png"}, ".json, .dot or .gv");
}

TEST_F(Looking, AllValuesInATreeAreForTheRootsPlayer) {
  run({"analyze", "0,1,0,1,0,1,21,0,1,1,0,1,0,21", "--agent", "pretrained:500", "--tree",
       "t.json"});
  const Json nodes = Json::parse(contents(here / "t.json"))["nodes"];
  std::array<int, 2> checked{};
  for (const Json& node : nodes) {
    if (node["exact"] == false) continue;
    const int value = run({"solve", node["position"], "--json"}).json()["value"];
    EXPECT_EQ(node["value"], node["seat"] == 0 ? value : -value) << node;
    ++checked.at(node["seat"]);
  }
  EXPECT_TRUE(checked[0] > 0 && checked[1] > 0);
}

TEST_F(Looking, AReviewOfAllGamesIsThatOfEachSummedUp) {
  run({"eval", "greedy", "--against", "perfect", "--pits", "4", "--stones", "3", "--games", "12",
       "--openings", "random:2", "--save", "g.tsv"});
  const Json all = run({"review", "g.tsv", "--game", "all", "--time", "none", "--json"}).json();
  ASSERT_EQ(all["games"].size(), 12U);
  std::array<int, 4> sums{};
  for (int game = 0; game < 12; ++game) {
    const Json one = run({"review", "g.tsv", "--game", std::to_string(game + 1), "--json"}).json();
    EXPECT_EQ(all["games"][game], one);
    for (int ply = 2; ply < std::ssize(one["moves"]); ++ply) {
      const Json& move = one["moves"][ply];
      if (move["player"] != "greedy") continue;
      sums = {sums[0] + 1, sums[1] + move["cost"].get<int>(),
              sums[2] + int(move["blunder"] == true),
              sums[3] + int(one["turning_point"] == ply + 1)};
    }
  }
  EXPECT_EQ(all["players"][0], Json({{"player", "greedy"},
                                     {"games", 12},
                                     {"moves", sums[0]},
                                     {"estimated", 0},
                                     {"stones_lost", double(sums[1]) / sums[0]},
                                     {"blunders", sums[2]},
                                     {"turning_points", sums[3]}}));
  EXPECT_TRUE(sums[3] > 0 && all["players"][1]["stones_lost"] == 0);
  EXPECT_TRUE(contains(run({"review", "g.tsv", "--game", "all"}).out, "greedy made a win a loss"));
  EXPECT_EQ(run({"replay", "g.tsv", "--game", "all", "--json"}).json_lines().size(), 12U);
}

}  // namespace
}  // namespace kalaha
