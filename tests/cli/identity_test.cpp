// What knows its game keeps it, and what cannot be honoured is refused.
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

using Identity = Program;

TEST_F(Identity,
       ThePretrainedModelIsRefusedForStonesThatItNeverLearnedWithTheCommandThatTrainsOne) {
  for (Words words :
       {Words{"eval", "pretrained"}, Words{"eval", "greedy", "--against", "pretrained:level=3"},
        Words{"tournament", "pretrained:time=1ms", "greedy"}, Words{"play", "pretrained"},
        Words{"analyze", "--agent", "pretrained"}, Words{"certify", "pretrained"},
        Words{"export", "pretrained", "--out", "x.html"}}) {
    words.insert(words.end(), {"--stones", "12"});
    expect_refusal(words, "train house-rules --rules kalaha --pits 6 --stones 12");
  }
  here.write("twelve.tsv", "# game: stones=12\n0,0,1,2,2,1,15,1,0,11,1,0,1,13 x x -2 -4 2 2\n");
  expect_refusal({"eval", "pretrained", "--suite", "twelve.tsv"}, "no pretrained model");
}

TEST_F(Identity, TheAnswersOnASuiteAreSolvedByTheirOwnRulesAndEachAnswerNamesThem) {
  const Game game = game_of("kalah");
  Suite suite = tenth_of_reference(game);
  std::erase_if(suite,
                [](const SolvedPosition& solved) { return solved.position.stones_in_play() > 16; });
  here.write("suite.tsv", format_suite(game, suite, ""));
  run({"eval", "pretrained", "--suite", "suite.tsv", "--answers", "a.csv"});
  const std::string answers = contents(here / "a.csv");
  const std::vector<Json> lines = run({"solve", "-", "--json"}, answers).json_lines();
  ASSERT_EQ(lines.size(), suite.size());
  for (size_t i = 0; i < suite.size(); ++i)
    EXPECT_TRUE(lines[i]["value"] == suite[i].best_value() && lines[i]["game"] == to_string(game))
        << lines[i];
  EXPECT_EQ(run({"solve", "-", "--json"}, "A title\n" + answers).last_line(), lines.back());
  const std::string last_row = std::string(words(answers, "\n").back()) + "\n";
  for (const Words& command :
       {Words{"solve", "-"}, Words{"solve", "-", "--at-least", "1"}, Words{"analyze", "-"}})
    EXPECT_TRUE(contains(run(command, last_row).out, to_string(game)));
  EXPECT_TRUE(contains(run({"solve", "-", "--rules", "kalaha"}, answers).err, "another game"));
  EXPECT_EQ(run({"eval", "greedy", "--against", "random", "--openings", "a.csv", "--games", "2",
                 "--json"})
                .json()["game"],
            to_string(game));
}

TEST_F(Identity, ARunsSamplesCarryItsGame) {
  const Json written =
      run({"export", source_file("tests/data/format-1/run"), "--out", "s.csv", "--json"}).json();
  const std::string samples = contents(here / "s.csv");
  const std::string first = samples.substr(0, samples.find('\n', samples.find('\n') + 1) + 1);
  EXPECT_EQ(run({"solve", "-", "--json"}, first).json()["game"], written["game"]);
}

TEST_F(Identity, TheFirstPlayerIsTheOneSoNamedAlsoWhereTheSavedPartBeginsWithTheSecond) {
  here.write("games.tsv", "# game: rules=kalah pits=1 stones=3\n1,4,0,1\t-\t0\t\tsecond\tfirst\n");
  const Json game = run({"replay", "games.tsv", "--json"}).json();
  EXPECT_TRUE(game["players"] == Json({"first", "second"}) && game["margin"] == -4) << game;
  EXPECT_TRUE(contains(run({"review", "games.tsv", "--game", "all"}).out, "first  second      -4"));
}

TEST_F(Identity, AnEndgamesFiguresAreCalledThat) {
  here.write("suite.tsv", "0,0,1,2,2,1,15,1,0,11,1,0,1,13 x x -2 -4 2 2\n");
  EXPECT_TRUE(contains(run({"eval", "greedy", "--suite", "suite.tsv"}).out,
                       "only endgames, with 20 to 20 of the 48 stones"));
  EXPECT_FALSE(contains(run({"eval", "greedy", "--suite", "reference"}).out, "endgames"));
}

}  // namespace
}  // namespace kalaha
