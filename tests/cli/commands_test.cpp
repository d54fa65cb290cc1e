#include <csignal>

#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

TEST_F(Program, EveryCommandHasHelpWithAnExample) {
  for (const std::string command :
       {"train", "sweep", "eval", "tournament", "export", "play", "analyze", "solve", "certify",
        "suite", "replay", "review", "report", "config", "perft", "bench"}) {
    const Finished help = run({command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_TRUE(contains(help.out, "Examples:\n  kalaha " + command));
  }
}

TEST_F(Program, BadInputGetsOneLineAndStatusTwo) {
  const std::string model = serialize(noisy_model({}));
  here.write("good.safetensors", model);
  here.write("cut.safetensors", model.substr(0, model.size() / 2));
  expect_refusal({}, "no command");
  expect_refusal({"trian"}, "nearest is train");
  expect_refusal({"perft", "3", "--pits", "8"}, "--pits");
  expect_refusal({"perft", "3", "--frobnicate"}, "--frobnicate");
  expect_refusal({"eval", "gredy"}, "nearest is greedy");
  expect_refusal({"eval", "greedy", "--openings", "randon:4"}, "'randon:4'");
  expect_refusal({"eval", "cut.safetensors"}, "cut short");
  expect_refusal({"eval", "good.safetensors", "--rules", "kalah"}, "another game");
  expect_refusal({"train", "quik"}, "quick");
  expect_refusal({"eval", "pretrained", "--pits", "3"}, "no pretrained model");
  expect_refusal({"analyze", "4,4,4"}, "14 numbers");
  expect_refusal({"analyze", "--agent", "a\nb"}, "a\\x0ab");
  expect_refusal({"tournament", "greedy"}, "needs 2");
  expect_refusal({"certify", "random"}, "not a function");
  expect_refusal({"report", "."}, "not a run folder");
}

TEST_F(Program, AnErrorOfTheLibraryGetsAdviceInTermsOfFlags) {
  expect_refusal({"analyze", "1,2,3,4"}, "--pits 1");
  expect_refusal({"solve", "--table", "30"}, "raise --memory");
  expect_refusal({"eval", "pretrained", "--pits", "3"}, "kalaha train");
}

TEST_F(Program, AnalyzeShowsPriorsVisitsAndTheExpectedLine) {
  const Json alone = run({"analyze", "--agent", "pretrained:0", "--json"}).json();
  for (const std::string search : {"tuned", "gumbel", "puct"}) {
    const Json answer =
        run({"analyze", "--agent", "pretrained:200,search=" + search, "--json"}).json();
    int visits = 0;
    for (size_t i = 0; i < 6; ++i) {
      visits += answer["moves"][i]["visits"].get<int>();
      EXPECT_NEAR(answer["moves"][i]["prior"].get<double>(),
                  alone["moves"][i]["probability"].get<double>(), 1e-4);
    }
    EXPECT_EQ(visits, 200);
    EXPECT_TRUE(answer["line"].size() > 2 && answer["line"][0] == answer["move"]);
    EXPECT_TRUE(answer["outcome"].is_null());
  }
  const std::string text = run({"analyze"}).out;
  for (const char* part : {"prior", "visits", "It expects: 3 6 |"})
    EXPECT_TRUE(contains(text, part));
  const Json greedy = run({"analyze", "--agent", "greedy", "--json"}).json()["moves"][0];
  EXPECT_TRUE(greedy.at("prior").is_null() && greedy.at("visits").is_null());
}

TEST_F(Program, TheTutorialsSearchGoesAsItSays) {
  const Finished result = run({"analyze", "0,2,4,0,1,0,11,5,3,2,1,0,1,18", "--agent",
                               "pretrained:7,search=gumbel,size=small"});
  EXPECT_TRUE(contains(result.out, "visits"));
  EXPECT_TRUE(contains(contents(source_file("docs/how-it-learns.md")), result.out));
}

TEST_F(Program, AnOutcomeNetworkGivesAnOutcomeAndNoMargin) {
  here.write("model.safetensors", serialize(noisy_model({}, {16, 1, ValueKind::kOutcome})));
  const Json won =
      run({"analyze", "0,0,0,0,0,1,30,3,0,0,0,0,0,14", "--agent", ".", "--json"}).json();
  EXPECT_TRUE(won["outcome"] == 1 && won["value"].is_null());
  const Json lost =
      run({"analyze", "0,0,0,0,0,1,4,3,0,0,0,0,0,40", "--agent", ".", "--json"}).json();
  EXPECT_TRUE(lost["outcome"] == -1 && lost["moves"][0]["outcome"] == -1);
}

TEST_F(Program, ExportNeverOverwritesUnlessForced) {
  const std::string model = serialize(noisy_model({}));
  here.write("model.safetensors", model);
  here.write("mine.safetensors", "precious");
  expect_refusal({"export", ".", "--out", "mine.safetensors"}, "--force");
  expect_refusal({"export", ".", "--out", "mine.txt"}, ".safetensors");
  EXPECT_EQ(contents(here / "mine.safetensors"), "precious");
  EXPECT_EQ(run({"export", ".", "--out", "mine.safetensors", "--force"}).status, 0);
  EXPECT_TRUE(contents(here / "mine.safetensors") == model);
}

TEST_F(Program, ExportSaysWhyOnnxCannotHaveRelaysAndWritesNothing) {
  expect_refusal({"export", "pretrained", "--rules", "avalanche", "--out", "a.onnx"},
                 "relay sowing");
  expect_refusal({"export", "pretrained", "--half", "--out", "a.onnx"}, ".safetensors");
  EXPECT_FALSE(path_exists(here / "a.onnx"));
}

TEST_F(Program, ExportInHalvesGivesTheShippedFileBack) {
  ASSERT_EQ(run({"export", "pretrained", "--half", "--out", "half.safetensors"}).status, 0);
  EXPECT_TRUE(contents(here / "half.safetensors") ==
              contents(source_file("models/pretrained/kalaha.safetensors")));
}

TEST_F(Program, PlayTellsARelayLapByLapAndSaysHowToTrainAnOpponentThatIsMissing) {
  const Finished game =
      run({"play", "--rules", "relay=own", "--pits", "5", "--stones", "2"}, "1\n");
  EXPECT_TRUE(contains(game.out, "You: pit 1 (and on from own 3), ends in the store"));
  EXPECT_TRUE(contains(
      game.err,
      "train quick --rules capture=opposite,leftovers=empty-side,relay=own --pits 5 --stones 2"));
}

TEST_F(Program, PerftAndSolveGiveTheKnownFigures) {
  EXPECT_EQ(run({"perft", "4", "--json"}).json()["counts"], Json({6, 35, 185, 942}));
  const Json solved = run({"solve", "--stones", "2", "--json"}).json();
  EXPECT_TRUE(solved["value"] == 4 && solved["move"] == 5);
  EXPECT_EQ(
      solved["moves"][4],
      Json::parse(
          R"({"pit":5,"after":"2,2,2,2,0,3,1,2,2,2,2,2,2,0","next":"again","value":4,"probability":null})"));
}

TEST_F(Program, EachLineOfInputIsAnsweredAtOnceAndABadOneDoesNotStopTheRest) {
  Running running(here, {"solve", "-", "--json"});
  running.type(
      "\xef\xbb\xbf# game: rules=kalah pits=2 stones=2\r\nposition\r\n\r\n2;2;0;2;2;0\r\n");
  ASSERT_TRUE(eventually([&] { return running.output_so_far().ends_with('\n'); }));
  running.type("hello\n" + std::string(40'000, '1') + "\n0,0,5,0,0,3");
  const Finished result = running.finish();
  const std::vector<Json> lines = result.json_lines();
  EXPECT_EQ(result.status, 2);
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_EQ(lines[0]["position"], "2,2,0,2,2,0");
  EXPECT_TRUE(lines[1].contains("error") && lines[2].contains("error"));
  EXPECT_TRUE(lines[3]["move"].is_null() && lines[3]["value"] == 2);
}

TEST_F(Program, ValuesIncludeTheStoresAndAreNullForAgentsWithoutThem) {
  const auto value = [&](const std::string& position, const std::string& agent) {
    return run({"analyze", position, "--agent", agent, "--json"}).json()["value"];
  };
  for (const char* agent : {"pretrained", "pretrained:0", "minimax:3"}) {
    EXPECT_NEAR(value("1,2,3,1,2,3,24,1,2,3,1,2,3,0", agent).get<double>() -
                    value("1,2,3,1,2,3,12,1,2,3,1,2,3,12", agent).get<double>(),
                24, 1e-4);
  }
  EXPECT_TRUE(value("1,2,3,1,2,3,24,1,2,3,1,2,3,0", "random").is_null());
}

TEST_F(Program, EvalSaysWhenOpeningsAreTooFewAndWhenAResultIsABound) {
  const Finished few = run({"eval", "minimax:2", "--against", "greedy", "--openings", "start",
                            "--games", "1000", "--json"});
  EXPECT_EQ(few.json()["matches"][0]["games"], 2);
  EXPECT_TRUE(contains(few.err, "too few distinct openings"));
  const Finished sweep =
      run({"eval", "greedy", "--against", "exec:" + here.script("bot", "exit 1").string(),
           "--games", "6", "--json"});
  const Json match = sweep.json()["matches"][0];
  EXPECT_TRUE(match["score"] == 1 && match["bound"] == true && match["elo"].is_number() &&
              match["elo_high"].is_null());
  EXPECT_TRUE(contains(sweep.err, "forfeited 6 games"));
}

TEST_F(Program, ATournamentRanksItsAgentsAndItsGamesCanBeReplayedAndReviewed) {
  here.write("t.yaml",
             "game: {pits: 4, stones: 3}\nagents: [random, perfect, greedy]\ngames: 60\nsave: "
             "games.tsv\n");
  const Json result = run({"tournament", "t.yaml", "--json"}).json();
  EXPECT_EQ(result["matches"].size(), 3U);
  EXPECT_EQ(result["ratings"][0]["agent"], "perfect");
  EXPECT_TRUE(result["ratings"][1]["agent"] == "greedy" && result["ratings"][1]["elo"] == 0);
  EXPECT_TRUE(contains(run({"replay", "games.tsv", "--game", "7"}).out, "Game over"));
  const Json moves = run({"review", "games.tsv", "--json"}).json()["moves"];
  ASSERT_GT(moves.size(), 4U);
  for (size_t ply = 4; ply < moves.size(); ++ply)
    EXPECT_TRUE(moves[ply]["player"] != "perfect" || moves[ply]["cost"] == 0);
}

TEST_F(Program, CtrlCStopsASolveWithTheBoundsSoFar) {
  Running running(here, {"solve", "-", "--table", "10", "--stones", "6", "--memory", "64MB"});
  running.type("1,0,0,0,0,0,0,1,0,0,0,0,0,0\n6,6,6,6,6,6,0,6,6,6,6,6,6,0\n");
  ASSERT_TRUE(eventually([&] { return contains(running.errors_so_far(), "between"); }));
  running.signal(SIGINT);
  const Finished result = running.finish();
  EXPECT_EQ(result.status, 130);
  EXPECT_TRUE(contains(result.err, "Proven so far"));
}

TEST_F(Program, PlayDrawsExplainsHintsUndoesAndEndsAtTheEndOfInput) {
  const Finished result = run({"play", "greedy"}, "9\nwhat\nundo\nhint\n3\n3\nundo\n");
  EXPECT_EQ(result.status, 0);
  for (const char* part :
       {"no pit", "nothing to undo", "Hint: pit 3", "extra turn", "pit 3 is empty", "Took back",
        "|     |  5 |  5 |  5 |  0 |  4 |  4 |     |", "6    5    4    3    2    1"}) {
    EXPECT_TRUE(contains(result.out, part));
  }
  EXPECT_TRUE(contains(run({"play", "--rules", "kalah"}, "3\n").out,
                       "|     |  4 |  4 |  0 |  5 |  5 |  5 |     |"));
}

TEST_F(Program, TypingTheCertifiedLineIntoPlayBeatsTheAgent) {
  run({"certify", "minimax:4", "--save", "line.tsv", "--stones", "3"});
  const Json replayed = run({"replay", "line.tsv", "--json"}).json();
  std::string typed;
  for (const Json& move : replayed["moves"]) {
    if (move["player"] == "challenger") typed += move["pit"].dump() + "\n";
  }
  const Finished result =
      run({"play", "minimax:4", "--seat", "second", "--stones", "3", "--review"}, typed);
  EXPECT_TRUE(contains(result.out, "A win for you"));
  EXPECT_TRUE(contains(result.out, "captures"));
  EXPECT_TRUE(contains(result.out, "The game turned at move"));
}

TEST_F(Program, FilesOfFormatOneStillOpenAndMeanTheSame) {
  const Path folder = source_file("tests/data/format-1");
  const Json expected = Json::parse(contents(folder / "analysis.json"));
  const Json analysis =
      run({"analyze", "--agent", (folder / "run:0,precision=float").string(), "--json"}).json();
  EXPECT_EQ(analysis["move"], expected["move"]);
  EXPECT_NEAR(analysis["value"].get<double>(), expected["value"].get<double>(), 1e-4);
  const Json suite =
      run({"eval", "perfect", "--suite", (folder / "run/suite.tsv").string(), "--json"})
          .json()["suite"];
  EXPECT_TRUE(suite["positions"] > 0 && suite["stones_lost"] == 0);
  EXPECT_EQ(run({"replay", (folder / "games.tsv").string(), "--json"}).json()["players"],
            Json({"greedy", "random"}));
}

}  // namespace
}  // namespace kalaha
