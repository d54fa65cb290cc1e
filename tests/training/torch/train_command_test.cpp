#include <csignal>
#include <thread>

#include "support/system/instruction_set.h"
#include "support/text/text.h"
#include "tests/program.h"
#include "training/reporting/metrics.h"

namespace kalaha {
namespace {

class Train : public Program {
 public:
  Train() {
    here.write("small.yaml",
               "game: {pits: 4, stones: 3}\nthreads: 2\nstop: {games: 6000}\nnetwork: {width: 32, "
               "blocks: 2}\n"
               "selfplay: {parallel_games: 128}\nlearner: {batch_size: 256, window: "
               "20000}\nevaluation: {games: 20}\n");
  }

  static Words train(const std::string& out, const Words& settings = {}) {
    Words words = {"train", "small.yaml", "--json", "--out", out};
    for (const std::string& setting : settings) words.insert(words.end(), {"--set", setting});
    return words;
  }
  std::string model(const std::string& run) const {
    return contents(here / run / "model.safetensors");
  }
  Path newest_checkpoint(const std::string& run) const {
    const std::vector<Path> all = list_folder(here / run / "checkpoints");
    return all.empty() || all.back().filename().string().starts_with('.') ? Path() : all.back();
  }
  std::string metrics_without_timings(const std::string& run) const {
    std::string text;
    for (Metrics& row : parse_metrics(contents(here / run / "metrics.jsonl"), run)) {
      std::erase_if(row.values, [](const auto& entry) {
        return entry.first.find("second") != std::string::npos;
      });
      text += to_json_line(row);
    }
    return text;
  }
};

TEST_F(Train, ASecondsLongRunMakesTheAgentStronger) {
  run({"suite", "--pits", "4", "--stones", "3", "--positions", "300", "--seed", "9", "--out",
       "suite.tsv"});
  for (const std::string variant : {"network.value=margin", "network.value=outcome",
                                    "selfplay.backup=mean", "selfplay.evaluator=libtorch"}) {
    const Json summary = run(train(variant, {variant})).json();
    EXPECT_EQ(summary["games"], 6000);
    EXPECT_GT(summary["simulations"], summary["positions"]);
    const auto measure = [&](const std::string& path) {
      return run({"eval", path + ":0", "--against", "minimax:2", "--suite", "suite.tsv", "--json"})
          .json();
    };
    const Json before = measure(variant + "/checkpoints/round-000000000");
    const Json after = measure(summary["model"]);
    EXPECT_LT(after["suite"]["blunders"].get<double>(),
              0.6 * before["suite"]["blunders"].get<double>())
        << variant;
    EXPECT_GT(after["matches"][0]["elo_low"], before["matches"][0]["elo_high"]) << variant;
  }
}

class Recipe : public Train, public testing::WithParamInterface<std::string> {
 public:
  static Words train_small(const std::string& out, const std::string& more) {
    Words words =
        train(out, {"game.pits=4", "game.stones=3", "threads=2", "stop.games=12000",
                    "network.width=32", "selfplay.parallel_games=128", "learner.batch_size=256",
                    "learner.window=20000", "evaluation.games=2", more});
    words[1] = GetParam();
    return words;
  }
};

INSTANTIATE_TEST_SUITE_P(, Recipe, testing::Values("alphazero", "gumbel", "td"),
                         [](const auto& test) { return test.param; });

TEST_P(Recipe, LearnsAndAfterAKillEndsWithTheSameBytes) {
  run(train_small("whole", "checkpoint.every=1h")).json();
  const auto match = [&](const std::string& path) {
    return run({"eval", path + ":0", "--against", "minimax:2", "--json"}).json()["matches"][0];
  };
  EXPECT_GT(match("whole")["elo_low"], match("whole/checkpoints/round-000000000")["elo_high"]);

  Running running(here, train_small("broken", "checkpoint.every=5ms"));
  ASSERT_TRUE(
      eventually([&] { return newest_checkpoint("broken").filename() > "round-000000005"; }));
  running.signal(SIGKILL);
  ASSERT_EQ(running.finish().status, 128 + SIGKILL);
  run({"train", "--resume", "broken", "--json", "--set", "checkpoint.every=1h"}).json();
  EXPECT_TRUE(model("broken") == model("whole"));
}

TEST_F(Train, ItFillsANewFolderAndEndsWithResultsAndCommands) {
  const Finished result = run({"train", "small.yaml", "--set", "stop.time=0.3s"});
  EXPECT_TRUE(contains(result.out, "minimax:6"));
  EXPECT_TRUE(contains(result.out, "play runs/small-"));
  const Path folder = list_folder(here / "runs").at(0);
  for (const char* name : {"config.yaml", "model.safetensors", "checkpoints", "metrics.jsonl",
                           "tensorboard", "report.html"}) {
    EXPECT_TRUE(path_exists(folder / name)) << name;
  }
  expect_refusal(train(folder.string()), "already holds a run");
}

TEST_F(Train, KilledAtTwentyRandomMomentsItEndsAsAnUnbrokenRunDoes) {
  const Words settings = {"stop.games=40000", "checkpoint.every=5ms"};
  run(train("whole", {settings[0]})).json();
  Random random(1);
  for (int kills = 0; kills < 20; ++kills) {
    const Path before = newest_checkpoint("broken");
    Running running(here,
                    kills == 0 ? train("broken", settings) : Words{"train", "--resume", "broken"});
    // Most kills land among rounds and checkpoint writes, and every fourth while the run starts up.
    if (kills % 4 != 3)
      ASSERT_TRUE(eventually([&] { return newest_checkpoint("broken") > before; }));
    std::this_thread::sleep_for(
        std::chrono::microseconds(random.below(kills % 4 == 3 ? 400'000 : 40'000)));
    running.signal(SIGKILL);
    ASSERT_EQ(running.finish().status, 128 + SIGKILL);
  }
  const Finished last = run({"train", "--resume", "broken", "--set", "checkpoint.every=1h"});
  EXPECT_TRUE(contains(last.err, "Resuming"));
  EXPECT_TRUE(model("broken") == model("whole"));
  EXPECT_EQ(metrics_without_timings("broken"), metrics_without_timings("whole"));
}

TEST_F(Train, AStopSignalSavesAndSaysHowToGoOnAndASecondProcessIsRefused) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const std::string name = fmt::format("my run {}", signal);
    Running running(here, train(name, {"stop.games=none"}));
    ASSERT_TRUE(eventually([&] {
      return path_exists(here / name / "metrics.jsonl") && !metrics_without_timings(name).empty();
    }));
    expect_refusal({"train", "--resume", name}, "another process");
    running.signal(signal);
    const Finished result = running.finish();
    EXPECT_EQ(result.status, 130);
    EXPECT_TRUE(contains(result.err, "train --resume './" + name + "'"));
    EXPECT_EQ(load_model(here / name).games, result.last_line()["games"]);
  }
}

TEST_F(Train, AFullDiskOrANaNLossEndsWithAMessageAndAGoodCheckpoint) {
  Running cramped(here, train("full", {"checkpoint.every=1ms"}), 600'000);
  const Finished full = cramped.finish();
  const Finished diverged = run(train("nan", {"learner.learning_rate=1e9"}));
  EXPECT_TRUE(contains(full.err, "cannot write"));
  EXPECT_TRUE(contains(diverged.err, "NaN"));
  for (const Finished& result : {full, diverged}) {
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(contains(result.err, "is intact"));
  }
  EXPECT_EQ(
      run({"train", "--resume", "full", "--json", "--set", "checkpoint.every=1h"}).json()["games"],
      6000);
  EXPECT_EQ(run({"train", "--resume", "nan", "--json", "--set", "learner.learning_rate=0.003"})
                .json()["games"],
            6000);
}

TEST_F(Train, AFolderThatCannotBeWrittenIsNamed) {
  const Finished result = run(train("small.yaml/run"));
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "cannot create the folder small.yaml/run"));
}

TEST_F(Train, ABadConfigLeavesNoFolder) {
  expect_refusal(train("run", {"game.pits=8"}), "game.pits");
  expect_refusal(train("run", {"learner.window=1e12"}), "memory");
  expect_refusal({"train", "missing.yaml", "--out", "run"}, "missing.yaml");
  expect_refusal({"train", "--resume", "run"}, "not a run folder");
  EXPECT_FALSE(path_exists(here / "run"));
}

TEST_F(Train, TheCommandInTheMessageGivesAHouseRuleAStrongOpponent) {
  const std::string rules = "capture=opposite,leftovers=owner";
  const std::string message = run({"eval", "pretrained", "--rules", rules, "--stones", "7"}).err;
  const std::vector<std::string_view> advised =
      words(std::string_view(message).substr(message.find("train house")), " \n");
  Words command(advised.begin(), advised.end());
  command.insert(command.end(),
                 {"--out", "ours", "--json", "--set", "stop.games=2000", "evaluation.suite=none"});
  EXPECT_GT(run(command).json()["matches"][0]["score"], 0.7);
  EXPECT_EQ(load_model(here / "ours").game, game_of(rules, 6, 7));
}

TEST_F(Train, TheSmallestAndLargestBoardsTrain) {
  for (const Words& board :
       {Words{"game.pits=1", "game.stones=1"}, Words{"game.pits=7", "game.stones=12"}}) {
    EXPECT_EQ(run(train(board[0], {board[0], board[1], "stop.games=300", "evaluation.games=2"}))
                  .json()["games"],
              300);
  }
}

TEST_F(Train, ARunOfFormatOneResumesReportsAndEntersATournament) {
  std::filesystem::copy(source_file("tests/data/format-1/run"), here / "run",
                        std::filesystem::copy_options::recursive);
  const std::string log = contents(here / "run/metrics.jsonl");
  EXPECT_EQ(run({"report", "run"}).status, 0);
  EXPECT_EQ(run({"train", "--resume", "run", "--set", "stop.games=900", "--json"}).json()["games"],
            900);
  EXPECT_TRUE(contents(here / "run/metrics.jsonl").starts_with(log));
  EXPECT_FALSE(load_model(here / "run").shape.has_doubt);
  const Json ratings =
      run({"tournament", "run", "random", "--checkpoints", "--games", "4", "--json"})
          .json()["ratings"];
  EXPECT_EQ(ratings.size(), list_folder(here / "run/checkpoints").size() + 1);
}

TEST_F(Train, AModelWithoutDoubtGainsItByTrainingOn) {
  const std::string old = source_file("tests/data/format-1/run");
  const Model model = load_model(old);
  ASSERT_EQ(run({"train", "quick", "--pits", std::to_string(model.game.rules.pits()), "--stones",
                 std::to_string(model.game.stones), "--out", "run", "--set", "stop.games=3000",
                 "network.init=" + old, fmt::format("network.width={}", model.shape.width),
                 fmt::format("network.blocks={}", model.shape.blocks), "learner.batch_size=64"})
                .status,
            0);
  EXPECT_TRUE(run({"analyze", "--agent", old, "--json"}).json().at("doubt").is_null());
  const double doubt = run({"analyze", "--agent", "run", "--json"}).json().at("doubt");
  EXPECT_TRUE(doubt > 0 && doubt != 1) << doubt;  // The new weights start out at one stone.
  EXPECT_TRUE(
      contains(run({"analyze", "--agent", "run"}).out, fmt::format("{:.2f} stones", doubt)));
}

TEST_F(Train, BenchMeasuresEveryStage) {
  const Json result = run({"bench", "--json", "--time", "10ms"}).json();
  for (const char* stage :
       {"env_steps", "env_steps_scalar", "evaluations", "evaluations_float", "simulations",
        "simulations_gumbel", "simulations_puct", "train_samples"}) {
    EXPECT_GT(result.at(stage).get<double>(), 0) << stage;
  }
}

TEST_F(Train, BenchSaysWhichInstructionsItWasHeldTo) {
  const Words bench = {"bench", "--json", "--time", "1ms"};
  const std::vector<std::string> sets = usable_instruction_sets();
  unsetenv(kInstructionsVariable);
  EXPECT_EQ(run(bench).json()["instructions"], sets.back());
  for (const std::string& name : sets) {
    setenv(kInstructionsVariable, name.c_str(), 1);
    EXPECT_EQ(run(bench).json()["instructions"], name);
  }
  setenv(kInstructionsVariable, "mmx", 1);
  expect_refusal({"perft", "1"}, kInstructionsVariable);
  unsetenv(kInstructionsVariable);
}

TEST_F(Train, AskingForAGpuGivesOneOrAClearErrorAndTheRunMovesToTheCpu) {
  const Finished result = run(train("run", {"device=cuda", "stop.games=300"}));
  if (result.status != 0) {
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.err, "finds no CUDA device"));
    EXPECT_FALSE(path_exists(here / "run"));
    run(train("run", {"selfplay.evaluator=libtorch", "stop.games=300"})).json();
  }
  const Finished resumed = run({"train", "--resume", "run", "--json", "--set", "device=cpu",
                                "--set", "selfplay.evaluator=auto", "--set", "stop.games=600"});
  EXPECT_EQ(resumed.json()["games"], 600);
}

TEST_F(Train, SelfPlayThroughLibTorchRepeatsExactly) {
  for (const char* name : {"a", "b"})
    run(train(name, {"selfplay.evaluator=libtorch", "stop.games=500"})).json();
  EXPECT_EQ(model("a"), model("b"));
}

}  // namespace
}  // namespace kalaha
