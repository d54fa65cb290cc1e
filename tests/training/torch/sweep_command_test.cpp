#include <csignal>

#include "experiments/results/judgement.h"
#include "support/formats/checksum.h"
#include "support/stopwatch.h"
#include "support/text/text.h"
#include "tests/program.h"

namespace kalaha {
namespace {

class Sweep : public Program {
 public:
  Sweep() {
    here.write("small.yaml",
               "game: {pits: 4, stones: 3}\nstop: {games: 3000}\nnetwork: {width: 16, blocks: 1}\n"
               "selfplay: {parallel_games: 64}\nlearner: {batch_size: 256, window: 20000}\n"
               "evaluation: {opponents: [], simulations: 8}\ncheckpoint: {every: 20ms}\n");
  }
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;
  ~Sweep() override {
    for (const char* name : {"SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT"}) unsetenv(name);
  }

  static Words sweep(const std::string& out, const Words& more = {}) {
    Words words = {"sweep", "small.yaml", "--json", "--seeds", "2", "--out", out};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  static Json without_times_and_places(Json rows) {
    for (Json& row : rows) {
      row.erase("seconds");
      row.erase("runs");
    }
    return rows;
  }
  /// From its first checkpoint to its result.
  auto span_of(const std::string& folder) const {
    return std::pair(last_write_time(list_folder(here / folder / "checkpoints").at(0)),
                     last_write_time(here / folder / "result.json"));
  }
};

TEST_F(Sweep, EachRowIsTheMeanOfWhatEvalSaysOfItsRunsAndReportSaysTheSame) {
  const Json rows = run(sweep("s", {"--vary", "evaluation.simulations=0,8", "--seed", "7", "--set",
                                    "evaluation.suite=none"}))
                        .json()["rows"];
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[1]["runs"],
            Json({"s/evaluation.simulations=8/seed-7", "s/evaluation.simulations=8/seed-8"}));
  for (const Json& row : rows) {
    EXPECT_EQ(row["config"], "small.yaml");
    const int simulations = row["settings"]["evaluation.simulations"];
    for (const std::string measure : {"stones_lost", "blunder_rate"}) {
      double sum = 0;
      for (const std::string folder : row["runs"]) {
        sum += run({"eval", fmt::format("{}:{}", folder, simulations), "--suite", "reference",
                    "--json"})
                   .json()["suite"][measure]
                   .get<double>();
      }
      EXPECT_DOUBLE_EQ(row[measure].get<double>(), sum / 2);
      EXPECT_DOUBLE_EQ(row["alone_" + measure].get<double>(), rows[0][measure].get<double>());
    }
  }
  EXPECT_EQ(run({"report", "s", "--out", "t.csv", "--json"}).json()["rows"], rows);
  EXPECT_EQ(contents(here / "t.csv"), contents(here / "s/results.csv"));
  expect_refusal({"report", "s", "--out", "t.csv"}, "--force");
}

TEST_F(Sweep, KilledOrStoppedAtRandomItEndsWithTheTableOfOneThatRanThrough) {
  const Words varied = {"--vary", "selfplay.backup=best,mean"};
  const Json whole = run(sweep("whole", varied)).json()["rows"];
  Random random(1);
  const auto checkpoints = [&] {
    size_t size = 0;
    for (const std::string folder : {"best/seed-1", "mean/seed-1", "best/seed-2", "mean/seed-2"})
      size += list_folder(here / ("cut/selfplay.backup=" + folder) / "checkpoints").size();
    return size;
  };
  int cuts = 0;
  for (int status = -1; status != 0 && cuts < 6; cuts += int(status != 0)) {
    const size_t before = checkpoints();
    Running running(here, sweep("cut", varied));
    // A new checkpoint is no sign that it has begun: the last one's trainer may have written it.
    ASSERT_TRUE(eventually([&] { return contains(running.errors_so_far(), "Sweeping"); }));
    ASSERT_TRUE(
        eventually([&] { return checkpoints() > before || !running.output_so_far().empty(); }));
    sleep_for(0.1 * random.uniform());
    running.signal(cuts % 3 == 2 ? SIGINT : SIGKILL);
    const Finished result = running.finish();
    status = result.status;
    if (status == 130) EXPECT_EQ(result.last_line()["rows"].size(), 2U);
  }
  EXPECT_GT(cuts, 1);
  EXPECT_EQ(without_times_and_places(run(sweep("cut", varied)).json()["rows"]),
            without_times_and_places(whole));
  const std::string games = "selfplay.backup=mean/seed-1/self-play.tsv";
  EXPECT_EQ(contents(here / "cut" / games), contents(here / "whole" / games));
}

TEST_F(Sweep, ARunThatDivergesOrFailsIsARowThatSaysSoAndOnlyAFailureIsTriedAgain) {
  const Words words = {"sweep",   "small.yaml", "--json",
                       "--seeds", "1",          "--out",
                       "s",       "--vary",     "learner.learning_rate=1e9,0.01,0.02"};
  run({"eval", "greedy", "--suite", "reference", "--pits", "4", "--stones", "3"});
  // A checkpoint is larger than this.
  Finished result = Running(here, words, 200'000).finish();
  EXPECT_EQ(result.status, 1);
  Json rows = result.last_line()["rows"];
  EXPECT_TRUE(rows[2]["status"] == "failed" && rows[2]["stones_lost"].is_null()) << rows[2];
  EXPECT_TRUE(contains(rows[2]["warnings"][0], "cannot write"));

  const Path blocked = here / "s/learner.learning_rate=0.01";
  remove_all(blocked);
  write_atomically(blocked, {"a file"});
  rows = run(words).last_line()["rows"];
  EXPECT_TRUE(rows[1]["status"] == "failed" && rows[2]["status"] == "finished") << rows;
  remove(blocked);

  rows = run(words).json()["rows"];
  EXPECT_TRUE(rows[0]["status"] == "diverged" && rows[2]["status"] == "finished") << rows;
  EXPECT_TRUE(contains(contents(here / "s/results.md"), "1 diverged"));
  result = run(words);
  EXPECT_EQ(result.json()["rows"], rows);
  EXPECT_FALSE(contains(result.err, "seed 1"));
}

TEST_F(Sweep, OneThatBeganOnTheSeededSuiteOfAGameEndsOnIt) {
  const Words words = sweep("s", {"--pits", "6", "--stones", "5", "--set", "stop.games=300",
                                  "evaluation.suite=none", "evaluation.simulations=0"});
  const Json runs = run(words).json()["rows"][0]["runs"];
  const auto result_file = [&](int seed) { return runs[seed].get<std::string>() + "/result.json"; };
  const auto result = [&](int seed) { return Json::parse(contents(here / result_file(seed))); };
  EXPECT_EQ(result(1)["suite_positions"], 6000);

  const Game game = game_of("kalaha", 6, 5);
  const std::string seeded = format_suite(game, tenth_of_reference(game), "The reference suite.");
  make_folders(here / "cache/suites");
  here.write("cache/suites/kalaha-6-5.tsv",
             fmt::format("{}# crc32c {:08x}\n", seeded, crc32c(seeded)));
  Json earlier = result(0);
  earlier.update({{"suite_positions", 600}, {"suite_checksum", mark_of(seeded).checksum}});
  here.write(result_file(0), earlier.dump());
  remove(here / result_file(1));
  run(words).json();
  EXPECT_EQ(result(1)["suite_checksum"], earlier["suite_checksum"]);
  EXPECT_EQ(result(0), earlier);
}

TEST_F(Sweep, OneBadRowStopsItBeforeAnythingIsWritten) {
  expect_refusal(sweep("s", {"--vary", "network.width=16,20"}), "--vary: network.width");
  expect_refusal(sweep("s", {"--vary", "device=cpu,cuda"}), "no CUDA device");
  expect_refusal({"sweep", "small.yaml"}, "--out");
  here.write("plan.yaml",
             "configs: [small.yaml]\nseeds: 5001\nvary: {learner.reuse: [1, 2]}\nout: s");
  expect_refusal({"sweep", "plan.yaml"}, "10,002 runs");
  EXPECT_FALSE(path_exists(here / "s"));
}

TEST_F(Sweep, TasksOfAnArrayTrainEachRunOnceAndTimedRunsNeverShareCores) {
  const Words words = sweep("s", {"--vary", "stop.time=0.3s,0.4s"});
  setenv("SLURM_ARRAY_TASK_COUNT", "2", 1);
  setenv("SLURM_ARRAY_TASK_ID", "0", 1);
  Running first(here, words);
  setenv("SLURM_ARRAY_TASK_ID", "1", 1);
  const Finished second = run(words);
  const Finished other = first.finish();
  EXPECT_TRUE(other.json()["finished"] == true && second.json()["finished"] == true);
  const std::string said = other.err + second.err;
  EXPECT_EQ(said.size() - replace_all(said, "stones lost", "stones los").size(), 4U) << said;
  std::vector<decltype(span_of(""))> spans;
  const Json rows = second.json()["rows"];
  for (const Json& row : rows) {
    for (const std::string folder : row["runs"]) spans.push_back(span_of(folder));
  }
  std::ranges::sort(spans);
  ASSERT_EQ(spans.size(), 4U);
  for (size_t i = 1; i < spans.size(); ++i) EXPECT_TRUE(spans[i - 1].second <= spans[i].first);
}

TEST_F(Sweep, ATaskLeavesWhenAnotherHasTheLastRunAndOneByItselfWaits) {
  const Words words = {"sweep", "small.yaml", "--json", "--seeds",       "1",
                       "--out", "s",          "--set",  "stop.games=1e9"};
  Running holder(here, words);
  ASSERT_TRUE(eventually([&] { return path_exists(here / "s/small/seed-1/metrics.jsonl"); }));
  stop_at(words, "waiting for another process", SIGTERM);
  setenv("SLURM_ARRAY_TASK_ID", "1", 1);
  const Json left = run(words).json();
  EXPECT_TRUE(left["finished"] == false && left["rows"][0]["status"] == "unfinished");
  holder.signal(SIGTERM);
  EXPECT_EQ(holder.finish().status, 130);
  EXPECT_TRUE(contains(contents(here / "s/small/seed-1/train.log"), "Saved at"));
}

}  // namespace
}  // namespace kalaha
