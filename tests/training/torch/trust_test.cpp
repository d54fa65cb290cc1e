// A run says when its results are not what they seem, ends when it should, and can always go on.
#include <csignal>

#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

class Tiny : public Program {
 public:
  Tiny() {
    here.write(
        "tiny.yaml",
        "game: {pits: 4, stones: 3}\nthreads: 1\nstop: {games: 600}\nnetwork: {width: 16, blocks: "
        "1}\n"
        "selfplay: {parallel_games: 32, simulations: 8}\nlearner: {batch_size: 128, window: 5000}\n"
        "evaluation: {games: 10, simulations: 4, opponents: [random]}\n");
  }

  static Words train(const std::string& out, const Words& settings = {}) {
    Words words = {"train", "tiny.yaml", "--out", out};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    return words;
  }
  Json last_line(const std::string& run) const {
    const std::string text = contents(here / run / "metrics.jsonl");
    return Json::parse(words(text, "\n").back());
  }
  /// Runs the program from another folder.
  Finished run_in(const std::string& folder, const Words& words) const {
    return Running(here, words, 0, folder).finish();
  }
};

TEST_F(Tiny, ASoundRunHasNoWarningAndGivesEachRateItsCountAndInterval) {
  const Finished result = run(train("run"));
  EXPECT_FALSE(contains(result.err, "warning"));
  EXPECT_TRUE(contains(result.out, "solved positions:\n  alone: ") &&
              contains(result.out, "; 95% interval "));
  const Json line = last_line("run");
  EXPECT_TRUE(line["match_games/random"] == 40 && line["suite_positions"] > 0);
  EXPECT_TRUE(line["score_low/random"] < line["score/random"] &&
              line["blunder_rate_high/network"] > line["blunder_rate/network"]);
}

TEST_F(Tiny, ABaselinesForfeitsAreNoWins) {
  here.script("bot", "exit 1");
  const Finished result = run(train("run", {"evaluation.opponents=exec:bot"}));
  EXPECT_TRUE(contains(result.err, "exec:bot forfeited 40 games") &&
              contains(result.out, "by forfeit"));
  EXPECT_TRUE(last_line("run")["forfeits/exec:bot"] == 40 &&
              !last_line("run").contains("score/exec:bot"));

  permissions(here.write("bot", "#!/bin/sh\r\n"), std::filesystem::perms::owner_all);
  expect_refusal(train("other", {"evaluation.opponents=exec:bot"}), "CRLF");
}

TEST_F(Tiny, ARunThatLearnedNothingOrDivergedSaysSoAndSoDoesItsReport) {
  for (const auto& [words, warning] : std::vector<std::pair<Words, std::string>>{
           {train("a", {"selfplay.parallel_games=20000"}), "the limit came first"},
           {train("b", {"learner.batch_size=100000"}), "its first needs 100000 positions"},
           {train("c", {"learner.learning_rate=5"}), "learning diverged"}}) {
    const Finished result = run(words);
    EXPECT_TRUE(contains(result.err, warning));
    EXPECT_TRUE(contains(contents(here / words[3] / "report.html"), warning));
    EXPECT_EQ(result.out.starts_with("Learned nothing"), words[3] != "c");
  }
  EXPECT_EQ(run({"train", "--resume", "c", "--json"}).json()["diverged"], true);
}

// Each of these would take minutes at the least.
TEST_F(Tiny, TheLimitInTimeHoldsWhateverTheRunIsBusyWith) {
  int number = 0;
  for (Words settings : {Words{"selfplay.simulations=100000", "selfplay.moves_per_round=1000"},
                         Words{"learner.reuse=1000", "learner.batch_size=1"},
                         Words{"evaluation.opponents=minimax:60", "evaluation.every=50"},
                         Words{"evaluation.simulations=1000000"},
                         Words{"selfplay.certify_every=10", "selfplay.certify_decisions=100000000",
                               "network.init=pretrained", "network.width=128", "network.blocks=4",
                               "game.stones=4", "learner.learning_rate=0"},
                         Words{"evaluation.opponents=perfect", "game.pits=7", "game.stones=12"}}) {
    settings.insert(settings.begin(), {"stop.time=0.5s", "game.pits=6"});
    Words words = train(std::to_string(number++), settings);
    words.emplace_back("--json");
    const Finished result = run(words);
    EXPECT_EQ(result.json()["finished"], true) << settings[2];
    EXPECT_EQ(bool(contains(result.err, "may be out of reach")), number == 6);
  }
}

TEST_F(Tiny, AHangUpSavesAndStopsUnlessItWasIgnoredAsUnderNohup) {
  EXPECT_TRUE(
      contains(stop_at(train("a", {"stop.games=none"}), "Training", SIGHUP).err, "Saved at"));
  const auto usual = std::signal(SIGHUP, SIG_IGN);
  Running running(here, train("b", {"stop.games=6000"}));
  static_cast<void>(std::signal(SIGHUP, usual));
  ASSERT_TRUE(eventually([&] { return contains(running.errors_so_far(), "Training"); }));
  running.signal(SIGHUP);
  const Finished result = running.finish();
  EXPECT_TRUE(result.status == 0 && result.out.starts_with("Trained on 6,000"))
      << result.out << result.err;
}

TEST_F(Tiny, ARunFindsItsOpponentsFromAnyFolderAndNamesOneThatIsGone) {
  make_folders(here / "project");
  std::filesystem::rename(here / "tiny.yaml", here / "project/tiny.yaml");
  run_in("project", train("rival"));
  run_in("project", train("../far/away", {"evaluation.opponents=rival:0"}));
  run_in("project", train("runs/near", {"evaluation.opponents=rival:0"}));
  EXPECT_EQ(run_in("far/away", {"train", "--resume", ".", "--set", "stop.games=700"}).status, 0);
  EXPECT_TRUE(last_line("far/away")["games"] == 700 &&
              last_line("far/away").contains("score/rival:0"));

  std::filesystem::rename(here / "project", here / "moved");
  EXPECT_EQ(run_in("moved/runs/near", {"train", "--resume", ".", "--set", "stop.games=700"}).status,
            0);
  expect_refusal({"train", "--resume", "far/away"}, "evaluation.opponents: 'rival:0'");
  EXPECT_EQ(
      run({"train", "--resume", "far/away", "--set", "evaluation.opponents=moved/rival"}).status,
      0);
}

TEST_F(Tiny, ALostConfigComesBackFromTheCheckpoint) {
  run(train("run"));
  const std::string whole = contents(here / "run/config.yaml");
  for (const std::string& damaged :
       {std::string("gone"), std::string(), std::string(300, '\0'),
        whole.substr(0, whole.find('\n') + 1), whole.substr(0, whole.find("network:"))}) {
    here.write("run/config.yaml", damaged);
    if (damaged == "gone") remove(here / "run/config.yaml");
    EXPECT_EQ(run({"report", "run"}).status, 0);
    const Finished result = run({"train", "--resume", "run"});
    EXPECT_TRUE(result.status == 0 && contains(result.err, "the checkpoint's config"))
        << result.err;
    EXPECT_EQ(contents(here / "run/config.yaml"), whole);
  }
}

TEST_F(Tiny, ThePretrainedModelCanBeTrainedOnAndTimed) {
  run(train("run", {"game.pits=6", "game.stones=4", "network.init=pretrained", "network.width=192",
                    "network.blocks=4", "learner.learning_rate=0", "stop.games=40"}));
  const auto value = [&](const char* agent) {
    return run({"analyze", "--agent", agent, "--json"}).json()["value"].get<double>();
  };
  EXPECT_NEAR(value("run:0,precision=float"), value("pretrained:0,precision=float"), 1e-4);
  EXPECT_TRUE(contains(
      run({"bench", "--model", "Pretrained:0", "--stones", "5", "--time", "1ms"}).out, "stones=5"));
}

TEST_F(Tiny, ProcessesThatALauncherStartedButMpiDidNotJoinAreRefused) {
  for (const char* variable : {"SLURM_STEP_NUM_TASKS", "PMI_SIZE"}) {
    setenv(variable, "4", 1);
    expect_refusal(train("run"), fmt::format("{}=4", variable));
    EXPECT_FALSE(path_exists(here / "run"));
    // One task does not start MPI, which here would fail for want of its component.
    setenv(variable, "1", 1);
    setenv("PMI_RANK", "0", 1);
    setenv("OMPI_MCA_pml", "none-such", 1);
    EXPECT_EQ(run(train(variable)).status, 0);
    for (const char* name : {variable, "PMI_RANK", "OMPI_MCA_pml"}) unsetenv(name);
  }
}

}  // namespace
}  // namespace kalaha
