// What the results of training and of sweeps rest on, through the program.
#include "support/system/child_process.h"
#include "support/system/instruction_set.h"
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

class Evidence : public Program {
 public:
  Evidence() {
    here.write("small.yaml",
               "game: {pits: 4, stones: 3}\nstop: {games: 1000}\nnetwork: {width: 16, blocks: 1}\n"
               "selfplay: {parallel_games: 64}\nlearner: {batch_size: 256, window: 20000}\n"
               "evaluation: {opponents: [greedy], simulations: 8}\n");
  }

  static Words sweep(const Words& more) {
    Words words = {"sweep", "small.yaml", "--json", "--seeds", "2", "--out", "s"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  void edit(const std::string& file, const std::function<void(Json&)>& change) const {
    Json json = Json::parse(contents(here / file));
    change(json);
    here.write(file, json.dump());
  }
  void make_it_of_format_one() const {
    edit("s/sweep.json", [](Json& plan) {
      plan["format_version"] = 1;
      for (Json& row : plan["rows"]) row.erase("contents");
    });
    for (const Path& file : std::filesystem::recursive_directory_iterator(here / "s")) {
      if (file.filename() != "result.json") continue;
      edit(relative(file, here.path()), [](Json& result) {
        result["format_version"] = 1;
        for (const char* key : {"match", "suite_stones", "weights_checksum"}) result.erase(key);
      });
    }
  }
};

TEST_F(Evidence, TheSummaryLeadsWithTheReferenceOpponentUnlessTheSuiteCoversTheGame) {
  const std::string large =
      run({"train", "small.yaml", "--pits", "7", "--stones", "7", "--set", "evaluation.games=4"})
          .out;
  EXPECT_TRUE(contains(large, "solved endgames, with 5 to 18 of the 98 stones in play"));
  EXPECT_LT(large.find("against minimax:8 (16 games"), large.find("greedy"));
  const Json none = run({"train", "small.yaml", "--json", "--set", "evaluation.suite=none"}).json();
  EXPECT_TRUE(none["basis"] == "matches" && none["matches"].back()["opponent"] == "minimax:8");
  const Json covered = run({"train", "small.yaml", "--json"}).json();
  EXPECT_TRUE(covered["basis"] == "suite" && covered["matches"].size() == 1);
}

TEST_F(Evidence, ASweepOfALargeGameIsJudgedByTheMatchesThatEvalPlaysAlsoIfItIsOfFormatOne) {
  const Words words = sweep({"--pits", "4", "--stones", "12", "--vary", "stop.games=100,4000",
                             "--set", "evaluation.reference_opponent=minimax:3"});
  const Json rows = run(words).json()["rows"];
  double sum = 0;
  for (const std::string folder : rows[1]["runs"])
    sum += run({"eval", folder + ":8", "--against", "minimax:3", "--games", "1000", "--json"})
               .json()["matches"][0]["score"]
               .get<double>();
  EXPECT_DOUBLE_EQ(rows[1]["score"].get<double>(), sum / 2);
  EXPECT_TRUE(rows[1]["basis"] == "matches" && rows[1]["verdict"].is_string() &&
              rows[1]["stones_lost_verdict"].is_null())
      << rows[1];

  make_it_of_format_one();
  const Json old = run({"report", "s", "--json"}).json()["rows"][1];
  EXPECT_TRUE(old["stones_lost"] == rows[1]["stones_lost"] && old["no_verdict"] == "not measured")
      << old;
  EXPECT_EQ(run(words).json()["rows"], rows);
}

TEST_F(Evidence, ASweepRefusesToGoOnOnceAFileThatItNamesHoldsSomethingElse) {
  run({"train", "small.yaml", "--out", "base"});
  here.script("bot", "exit");
  here.write("suite.tsv", "1,0,0,1,10,1,0,0,1,10 0 x x 0\n");
  const auto grown_by = [](const std::string& values) {
    return sweep({"--vary", "learner.reuse=" + values, "--set", "network.init=base",
                  "evaluation.opponents=exec:bot", "evaluation.games=2",
                  "evaluation.suite=suite.tsv"});
  };
  run(grown_by("1")).json();
  for (const auto& [file, key] :
       {std::pair{"bot", "evaluation.opponents"}, {"suite.tsv", "evaluation.suite"}}) {
    const std::string before = contents(here / file);
    append_to_file(here / file, "1,0,0,1,10,1,0,0,1,10 2 x x 0\n");
    expect_refusal(grown_by("1,2"), key);
    resize_file(here / file, before.size());
  }
  run(grown_by("1,2")).json();
  run({"train", "--resume", "base", "--set", "stop.games=2000"});
  expect_refusal(grown_by("1,2,3"), "network.init=base names has changed");
  make_it_of_format_one();
  expect_refusal(grown_by("1,2,3"), "network.init=base names has changed");

  run({"train", "small.yaml", "--out", "later", "--set", "network.init=base",
       "evaluation.suite=reference"});
  EXPECT_EQ(run({"report", "s", "later", "--json"}).json()["rows"].back()["no_verdict"],
            "changed files");
}

TEST_F(Evidence, TimedRunsOnAnotherProcessorGetNoVerdictAndThreadsThatAreVariedDo) {
  const Json rows = run(sweep({"--vary", "threads=1,2", "--set", "stop.time=0.3s"})).json()["rows"];
  EXPECT_NE(rows[1]["no_verdict"], "other hardware");
  const std::string file = "s/threads=2/seed-1/provenance.json";
  EXPECT_TRUE(contains(contents(here / file), instruction_set().name));
  edit(file, [](Json& record) { record["hardware"][0]["processor"] = "another"; });
  EXPECT_EQ(run({"report", "s", "--json"}).json()["rows"][1]["no_verdict"], "other hardware");
}

TEST_F(Evidence, AKeyWithNoEffectIsRefusedBeforeAnythingIsWritten) {
  expect_refusal({"sweep", source_file("configs/td.yaml"), "--vary", "selfplay.simulations=8,512",
                  "--out", "s"},
                 "has no effect");
  EXPECT_FALSE(path_exists(here / "s"));
}

TEST_F(Evidence, ARunThatLosesItsConfigOrItsMetricsStaysInTheMeans) {
  const Json rows = run(sweep({})).json()["rows"];
  remove(here / "s/small/seed-1/config.yaml");
  remove(here / "s/small/seed-2/metrics.jsonl");
  const Finished again = run(sweep({}));
  EXPECT_EQ(again.json()["rows"], rows);
  EXPECT_TRUE(contains(again.err, "using the checkpoint's config"));
}

TEST_F(Evidence, ResultsArePrintedWhereNothingCanBeWritten) {
  copy(source_file("tests/data/format-1/sweep"), here / "s",
       std::filesystem::copy_options::recursive);
  // Permissions do not stop root, and this does: no file may be as large as the page.
  const auto finish = [&](const Words& words) { return Running(here, words, 10'000).finish(); };
  const Json printed = finish({"report", "s", "--json"}).json();
  EXPECT_TRUE(printed["rows"].size() == 2 && printed["report"].is_null());
  EXPECT_TRUE(contains(finish({"report", "s"}).out, "learner.learning_rate=0.01"));
  EXPECT_EQ(finish({"report", "s", "--json", "--out", "named.html"}).status, 1);
}

TEST_F(Evidence, AProgramThatIsCopiedAloneSaysWhatItLacksAndWhereItLooked) {
  copy_file(program_path(), here / "kalaha");
  ChildProcess alone({here / "kalaha", "train", "quick"}, here / "log");
  ASSERT_TRUE(eventually([&] { return alone.status().has_value(); }));
  const std::string said = contents(here / "log");
  EXPECT_TRUE(contains(said, "kalaha-train") && contains(said, canonical(here.path()))) << said;
}

}  // namespace
}  // namespace kalaha
