// Signals and limits in time. The work here would take hours or never end, so a limit that is not
// kept fails by the tests' own time-out.
#include <csignal>

#include "env/files/game_record.h"
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

using Stopping = Program;

Words on_the_largest_board(Words words) {
  words.insert(words.end(), {"--pits", "7", "--stones", "12"});
  return words;
}

int64_t games_in(const Path& file) { return std::ssize(parse_games({}, read_data_file(file))); }

TEST_F(Stopping, EvalSavesAndReportsItsFinishedPairsOnEachSignal) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Json result =
        stop_at({"eval", "mcts:500", "--against", "random", "--games", "2000000", "--openings",
                 "random:2", "--save", "games.tsv", "--force", "--json"},
                "games played", signal)
            .json_lines()
            .at(0);
    const int games = result["matches"].at(0)["games"];
    EXPECT_TRUE(result["finished"] == false && games > 0 && games % 2 == 0);
    EXPECT_EQ(games_in(here / "games.tsv"), games);
  }
}

TEST_F(Stopping, ATournamentRatesWhatWasPlayedThoughOneAgentNeverMoved) {
  const Words words = {"tournament", "mcts:200", "greedy",     "minimax:60", "random",
                       "--games",    "2000000",  "--openings", "random:2",   "--threads",
                       "5",          "--save",   "games.tsv",  "--force"};
  Words in_json = words;
  in_json.emplace_back("--json");
  const Json result = stop_at(in_json, "games played", SIGINT).json_lines().at(0);
  int64_t games = 0;
  for (const Json& match : result["matches"]) games += match["games"].get<int>();
  EXPECT_EQ(result["matches"].size(), 3U);
  EXPECT_EQ(games_in(here / "games.tsv"), games);
  EXPECT_TRUE(result["ratings"][0]["agent"] == "mcts:200" && result["ratings"][0]["elo_low"] > 0);
  EXPECT_TRUE(result["ratings"][3]["agent"] == "minimax:60" &&
              result["ratings"][3]["elo"].is_null());
  EXPECT_TRUE(contains(stop_at(words, "games played", SIGTERM).out, "no link to the anchor"));
}

TEST_F(Stopping, ASuiteKeepsItsSolvedPositionsAndEvalItsAnswers) {
  const Json made = stop_at({"suite", "--positions", "1000000", "--max-stones", "30", "--out",
                             "suite.tsv", "--json"},
                            "positions solved", SIGINT)
                        .json_lines()
                        .at(0);
  EXPECT_EQ(run({"eval", "greedy", "--suite", "suite.tsv", "--json"}).json()["suite"]["positions"],
            made["positions"]);
  const Json score =
      stop_at({"eval", "mcts:time=200ms", "--suite", "reference", "--threads", "1", "--json"},
              "answered", SIGINT)
          .json_lines()
          .at(0);
  EXPECT_TRUE(score["suite"]["positions"] > 0 && score["suite"]["positions"] < 6000);
}

TEST_F(Stopping, PerftCertifyReviewAndPlayReportHowFarTheyCame) {
  const Json counts =
      stop_at({"perft", "60", "--json"}, "counting", SIGINT).json_lines().at(0)["counts"];
  EXPECT_TRUE(counts.size() > 4 && counts[3] == 942);
  const Json certificate =
      stop_at({"certify", "pretrained:400", "--json"}, "decisions", SIGTERM).json_lines().at(0);
  EXPECT_TRUE(certificate["worst"] == "unknown" && certificate["decisions"] > 0);
  const Words review = on_the_largest_board({"review", "--moves", "1,2,3", "--time", "none"});
  EXPECT_TRUE(contains(stop_at(review, "endgame table", SIGHUP).out, "It is not known"));
  stop_at({"play", "minimax:60", "--seat", "second", "--save", "game.tsv"}, "is thinking", SIGHUP);
  EXPECT_EQ(games_in(here / "game.tsv"), 1);
}

TEST_F(Stopping, CertifySaysUnknownWhateverTheAgentIsBusyWith) {
  for (const char* agent : {"perfect", "minimax:30"}) {
    const Finished result =
        run(on_the_largest_board({"certify", agent, "--time", "200ms", "--json"}));
    EXPECT_EQ(result.json()["worst"], "unknown");
    EXPECT_TRUE(contains(result.err, "time budget"));
  }
  for (const char* agent :
       {"pretrained:1000000", "pretrained:1000000,search=gumbel", "pretrained:table=24"})
    EXPECT_EQ(run({"certify", agent, "--time", "200ms", "--json"}).json()["worst"], "unknown");
}

TEST_F(Stopping, AReviewEstimatesWhatItHasNoTimeForAndSaysThatItDoesNotKnow) {
  Words in_json = on_the_largest_board({"review", "--moves", "1,2,3", "--time", "200ms", "--json"});
  const Json review = run(in_json).json();
  EXPECT_TRUE(review["moves"].size() == 3 && review["moves"][2]["exact"] == false);
  EXPECT_TRUE(review["turning_point"].is_null() && review["turning_point_known"] == false);
  in_json.erase(std::ranges::find(in_json, "--json"));
  EXPECT_TRUE(contains(run(in_json).out, "It is not known whether the game turned"));
}

TEST_F(Stopping, AReviewSolvesTheEndOfAGameThatIsTooLargeToSolveWhole) {
  run(on_the_largest_board(
      {"eval", "greedy", "--against", "greedy", "--games", "2", "--save", "games.tsv"}));
  const Json moves = run({"review", "games.tsv", "--time", "3s", "--json"}).json()["moves"];
  EXPECT_TRUE(moves.front()["exact"] == false && moves.back()["exact"] == true);
}

TEST_F(Stopping, ExactPlayOnTooLargeAGameWarnsAndShowsProgress) {
  for (const Words& words :
       {Words{"eval", "perfect"}, Words{"analyze", "--agent", "perfect", "--memory", "2MB"},
        Words{"suite", "--positions", "9", "--max-stones", "168", "--memory", "2MB", "--out",
              "s.tsv"}}) {
    const std::string sign = words[0] == "eval"    ? "endgame table"
                             : words[0] == "suite" ? "0 of 9"
                                                   : "is between";
    EXPECT_TRUE(
        contains(stop_at(on_the_largest_board(words), sign, SIGINT).err, "may be out of reach"));
  }
}

TEST_F(Stopping, AFileThatCannotBeSavedDoesNotTakeTheResultsWithIt) {
  Running cramped(
      here, {"eval", "random", "--against", "random", "--games", "2000", "--save", "games.tsv"},
      20'000);
  const Finished result = cramped.finish();
  EXPECT_TRUE(result.status == 1 && !path_exists(here / "games.tsv"));
  EXPECT_TRUE(contains(result.out, "2,000") && contains(result.err, "cannot write games.tsv"));
}

TEST_F(Stopping, ATournamentDoesNotHoldItsGamesInMemory) {
  const auto peak = [&](const char* games) {
    Words words = {"tournament", "--games", games,       "--save",
                   "games.tsv",  "--force", "--threads", "2"};
    words.insert(words.end(), 40, "random");
    return run(words).peak_kilobytes;
  };
  EXPECT_LT(peak("400"), 2 * peak("4"));
}

}  // namespace
}  // namespace kalaha
