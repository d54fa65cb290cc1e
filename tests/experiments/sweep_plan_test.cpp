#include "experiments/sweeps/forecast.h"
#include "experiments/sweeps/schedule.h"
#include "experiments/sweeps/sweep_folder.h"
#include "support/text/text.h"
#include "tests/helpers.h"
#include "tests/training/fake_learner.h"

namespace kalaha {
namespace {

using Names = std::vector<std::string>;

SweepPlan planned(const SweepRequest& request) {
  return plan_sweep(request, [](const std::string& name) {
    return name == "timed" ? "stop: {time: 1m}" : name == "bad" ? "network: {width: 3}" : "";
  });
}
SweepPlan planned(const std::string& yaml) { return planned(parse_sweep_file(yaml, "s.yaml")); }

Names names_in(const SweepPlan& plan) {
  Names names;
  for (const SweepRow& row : plan.rows) names.push_back(row.name);
  return names;
}

std::string all_of(const SweepPlan& plan) {
  std::string text = std::to_string(plan.seeds);
  for (const SweepRow& row : plan.rows) text += row.name + to_yaml(row.config);
  return text;
}

TEST(SweepPlan, HasEveryCombinationNamedByWhatDiffers) {
  const SweepPlan plan = planned(
      "configs: [a.yaml, timed]\nset: {learner.reuse: 3}\ncases: [{}, {learner.reuse: 2e0}]\n"
      "vary: {selfplay.backup: [BEST, mean]}");
  EXPECT_EQ(names_in(plan),
            Names({"a, selfplay.backup=best", "a, selfplay.backup=mean",
                   "a, learner.reuse=2, selfplay.backup=best",
                   "a, learner.reuse=2, selfplay.backup=mean", "timed, selfplay.backup=best",
                   "timed, selfplay.backup=mean", "timed, learner.reuse=2, selfplay.backup=best",
                   "timed, learner.reuse=2, selfplay.backup=mean"}));
  EXPECT_EQ(plan.rows[1].settings,
            SettingList({{"selfplay.backup", "mean"}, {"learner.reuse", "3"}}));
  EXPECT_TRUE(plan.rows[7].config.learner.reuse == 2 && plan.rows[7].config.stop.seconds == 60);
  EXPECT_EQ(names_in(planned("configs: [x/a.yaml, y/a.yaml]")), Names({"x/a.yaml", "y/a.yaml"}));
}

TEST(SweepPlan, AFileAsPeopleTypeItReadsLikeACleanOne) {
  const std::string clean =
      all_of(planned("configs: [a]\nseeds: 2\nset:\n  stop.games: 5000\nvary:\n  "
                     "learner.learning_rate: [0.01, 0.02]\n"));
  for (const char* typed :
       {"\xef\xbb\xbf---\r\nconfig: a \r\nSeeds: \"2\"\r\n\r\nset: {stop: {games: 5e3}}  # "
        "short\r\n"
        "vary:\r\n  learner:\r\n    learning_rate:\r\n    - 1e-2\r\n    - '0.020'\r\n...\r\n",
        "vary:\n    Learner.Learning_Rate: 0.01, 0.02\ncases:\nset:\n    stop.games: 5_000\nseeds: "
        "02\n"
        "jobs: auto\nconfigs:\n- a",
        "rates: &rates [.01, .02,]\nconfigs: [a]\nseeds: 2.0\nset: {stop.games: 5000}\n"
        "vary: {learner.learning_rate: *rates}"})
    EXPECT_EQ(all_of(planned(typed)), clean) << typed;
}

TEST(SweepPlan, ValuesMayHoldCommas) {
  const auto values = [](const std::string& text) {
    Names found;
    SweepRequest request;
    request.vary = {parse_varied(text, "")};
    for (const SweepRow& row : planned(request).rows) found.push_back(row.settings.at(0).second);
    return found;
  };
  EXPECT_EQ(values("selfplay.simulations=[8, 16]"), Names({"8", "16"}));
  EXPECT_EQ(values("selfplay.without=none,[flat,proofs],best+flat"),
            Names({"[]", "[flat, proofs]", "[best, flat]"}));
  EXPECT_EQ(values("evaluation.opponents=[minimax:2,name=a,greedy],random"),
            Names({"[\"minimax:2,name=a\", greedy]", "[random]"}));
  EXPECT_EQ(values("game.rules=capture=none,capture=both,leftovers=owner,kalaha").at(1), "kalah");
}

TEST(SweepPlan, AllMistakesAreNamedTogetherWithTheirLines) {
  const auto refused = [](const std::string& yaml, const Names& parts) {
    return refuses([&] { planned(yaml); }, parts);
  };
  EXPECT_TRUE(
      refused("configs: [bad]\nvary:\n  selfplay.backup: [best, men]\n  seed: [1, 2]\n"
              "  learner.reuse: [1, 1.0]\nset: {stop.gmes: 1}\ncases:\n- selfplay.backup: best",
              {"bad:1: network.width", "s.yaml:3: selfplay.backup", "'men'",
               "s.yaml:4: seed cannot", "s.yaml:5: learner.reuse has the value '1.0' twice",
               "nearest is stop.games", "s.yaml:8: selfplay.backup is given twice"}));
  EXPECT_TRUE(
      refused("seeds: [1, 2]\nvarry: {}\nvary:\n  a: []\nset: [x]\nseeds: 2\ncases: {a: b}",
              {":1: seeds: expected integer", ":2: unknown key 'varry'", ":4: a: it has no values",
               ":5: set: expected `key", "line 1 and line 6", ":7: cases: expected a list"}));
  EXPECT_TRUE(refused("vary:\n  learner.learning_rate: 0,05", {"s.yaml:2", "the comma in '0,05'"}));
  EXPECT_TRUE(refused("vary:\n  stop.games: [500, 10,000]", {"s.yaml:2", "the comma in '10,000'"}));
  EXPECT_TRUE(refused("set: {stop.games: none}", {"never end"}));
  EXPECT_TRUE(refused("configs: [a, a]", {"twice"}));
}

TEST(SweepPlan, OverTenThousandRunsAreRefusedBeforeAnyConfigIsRead) {
  std::string yaml = "configs: [bad]\nseeds: 10000\nvary:\n";
  EXPECT_TRUE(refuses([&] { planned(yaml + "  a: [1, 2]"); }, {"20,000 runs", "10,000"}));
  for (int key = 0; key < 100; ++key) yaml += fmt::format("  k{}: [1, 2, 3, 4]\n", key);
  EXPECT_TRUE(refuses([&] { planned(yaml); }, {"1.61e+64 runs"}));
  EXPECT_EQ(planned("seeds: 5000\nvary: {learner.reuse: [1, 2]}").runs(), 10'000U);
}

TEST(SweepPlan, WhatWouldStopARunIsFoundBeforeTheFirst) {
  SweepPlan plan = planned(
      "cases: [{}, {learner.window: 1e12}, {evaluation.suite: gone.tsv}, {network.init: "
      "pretrained, network.width: 32},\n"
      "  {game.pits: 3, evaluation.opponents: pretrained}, {device: cuda}]");
  const auto no_gpu = [](const Config& config, Cluster& cluster) {
    if (config.device == Device::kCuda) throw InputError("no GPU");
    return make_fake(config, cluster);
  };
  EXPECT_TRUE(refuses([&] { settle_on_this_machine(plan, no_gpu); },
                      {"most of it is for learner.window", "gone.tsv", "network.width=64",
                       "no pretrained model", "device=cuda: no GPU"}));
}

TEST(SweepPlan, RowsThatDifferOnlyInAKeyWithNoEffectAreRefused) {
  for (const auto& [yaml, cause] : std::vector<std::pair<std::string, std::string>>{
           {"set: {selfplay.search: one-ply}\nvary: {selfplay.simulations: [8, 512]}",
            "selfplay.simulations has no effect"},
           {"vary: {selfplay.c_puct: [1, 4]}", "only with the search puct"},
           {"vary: {selfplay.search: [puct, tuned], selfplay.c_puct: [1, 4]}",
            "selfplay.search=tuned, selfplay.c_puct=4"},
           {"vary: {network.kernel: [3, 5]}", "only with the type conv"},
           {"cases: [{}, {selfplay.certify_share: 0.5}]", "selfplay.certify_every"},
           {"set: {selfplay.value_target: result}\nvary: {selfplay.lambda: [0, 1]}",
            "value_target"},
           {"set: {evaluation.search: one-ply}\nvary: {evaluation.simulations: [1, 9]}",
            "evaluation.simulations"},
           {"vary: {checkpoint.keep: [4, 8]}", "not for the table"}})
    EXPECT_TRUE(refuses([&, text = yaml] { check_keys_have_effect(planned(text)); }, {cause}))
        << yaml;
  for (const char* yaml : {"set: {selfplay.search: puct}\nvary: {selfplay.c_puct: [1, 4]}",
                           "cases: [{}, {selfplay.search: puct, selfplay.c_puct: 4}]",
                           "configs: [timed]\nvary: {evaluation.every: [1000, 9000]}"})
    EXPECT_NO_THROW(check_keys_have_effect(planned(yaml))) << yaml;
}

TEST(SweepSchedule, RunsThatFindAGpuByThemselvesGoOneAtATime) {
  for (const bool has_gpu : {false, true}) {
    SweepPlan plan = planned("seeds: 8\nset: {network.width: 256}");
    const MakeLearner with_gpu = [](const Config& config,
                                    Cluster& cluster) -> std::unique_ptr<Learner> {
      auto learner = std::make_unique<FakeLearner>(config, cluster);
      if (wants_gpu(config)) learner->device_name = "cuda:0";
      return learner;
    };
    settle_on_this_machine(plan, has_gpu ? with_gpu : make_fake);
    EXPECT_EQ(schedule(plan, {8}).at(0).jobs, has_gpu ? 1 : 8);
  }
}

TEST(SweepPlan, TheCommandLineWinsOverTheFile) {
  SweepRequest request = parse_sweep_file(
      "set: {stop.games: 9, learner.reuse: 3}\nvary: {selfplay.backup: [best, mean]}", "");
  override_with(request,
                {parse_setting("stop.time=5s", ""), parse_setting("selfplay.backup=mean", "")},
                {parse_varied("learner.reuse=1,2", "")});
  const SweepPlan plan = planned(request);
  EXPECT_EQ(names_in(plan), Names({"learner.reuse=1", "learner.reuse=2"}));
  EXPECT_TRUE(plan.rows[0].config.stop == Limits({0, 5}) &&
              plan.rows[0].config.selfplay.search.backs_up_mean);
}

TEST(SweepPlan, TheShippedSweepsAreSound) {
  for (const Path& file : list_folder(source_file("configs/sweeps"))) {
    const SweepPlan plan = plan_sweep(
        parse_sweep_file(contents(file), file),
        [](const std::string& name) { return contents(source_file("configs/" + name + ".yaml")); });
    EXPECT_GT(plan.rows.size(), 1U);
    EXPECT_NO_THROW(check_keys_have_effect(plan));
  }
}

TEST(SweepSchedule, TimedRunsNeverHaveMoreThreadsThanThereAreCores) {
  const auto shares = [](const std::string& yaml, const Capacity& capacity) {
    std::vector<std::pair<int, int>> all;
    for (const Stage& stage : schedule(planned(yaml), capacity))
      all.emplace_back(stage.jobs, stage.threads);
    return all;
  };
  using Shares = std::vector<std::pair<int, int>>;
  EXPECT_EQ(shares("configs: [timed, a]\nseeds: 20", {8}), Shares({{8, 1}, {1, 8}}));
  EXPECT_EQ(shares("configs: [timed, a]\nseeds: 20", {.cores = 8, .jobs = 16}),
            Shares({{16, 1}, {8, 1}}));
  EXPECT_EQ(
      shares("configs: [timed]\nvary: {threads: [1, 3]}", {.cores = 8, .jobs = 4}).at(0).first, 2);
  EXPECT_EQ(shares("seeds: 2", {8}), Shares({{2, 4}}));
  EXPECT_EQ(shares("seeds: 12", {.cores = 8, .tasks = 6}), Shares({{2, 4}}));
  EXPECT_EQ(shares("seeds: 12", {8, uint64_t{1200} << 20}), Shares({{3, 2}}));
}

TEST(SweepSchedule, TheTimeLeftFollowsEachRowsOwnPace) {
  const SweepPlan plan = planned("configs: [a, b, timed]");
  Forecast forecast(plan);
  EXPECT_FALSE(forecast.seconds_left(0, 0, 0));
  EXPECT_EQ(forecast.seconds_left(2, 0, 15), 45);
  forecast.observe(0, 10'000, 2);
  EXPECT_EQ(forecast.seconds_left(1, 0, 0), 20);
  forecast.observe(1, 10'000, 8);
  EXPECT_TRUE(forecast.seconds_left(0, 50'000, 10) == 10 && forecast.seconds_left(1, 0, 0) == 80);
}

TEST(SweepFolder, GainsRowsAndSeedsButIsNeverTakenForAnotherSweep) {
  const Scratch here;
  const auto folders = [&](const std::string& yaml) {
    Names names;
    const SweepFolder folder(here / "s", planned(yaml));
    for (const SweepRow& row : folder.plan().rows) names.push_back(row.folder);
    return names;
  };
  EXPECT_EQ(folders("configs: ['../<A> b.yaml']"), Names({"a_b"}));
  const std::string grown =
      "configs: ['../<A> b.yaml']\nvary: {selfplay.backup: [mean, best]}\nseeds: 4\n";
  EXPECT_EQ(folders(grown), Names({"selfplay.backup=mean", "a_b"}));
  const std::string stored = contents(here / "s/sweep.json");
  for (const auto& [yaml, cause] : std::vector<std::pair<std::string, std::string>>{
           {grown + "set: {stop.games: 7}", "has stop.games=100000, not 7"},
           {replace_all(grown, "4", "3"), "4 seeds, not 3"},
           {replace_all(grown, "mean, ", ""), "the row 'selfplay.backup=mean'"}})
    EXPECT_TRUE(refuses([&, text = yaml] { folders(text); }, {"another sweep", cause}));
  EXPECT_EQ(contents(here / "s/sweep.json"), stored);

  here.write("s/sweep.json", replace_all(stored, "\"format_version\": 2", "\"format_version\": 3"));
  EXPECT_TRUE(refuses([&] { folders(grown); }, {"newer"}));
  here.write("results.csv", "mine");
  EXPECT_TRUE(refuses([&] { SweepFolder(here.path(), planned(grown)); },
                      {"would replace its results.csv"}));
}

}  // namespace
}  // namespace kalaha
