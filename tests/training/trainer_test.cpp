#include "training/trainer.h"

#include <cmath>

#include "env/files/game_record.h"
#include "env/notation.h"
#include "support/stop.h"
#include "support/text/text.h"
#include "tests/helpers.h"
#include "tests/training/fake_learner.h"
#include "training/named_files.h"
#include "training/reporting/samples.h"
#include "training/storage/checkpoint.h"

namespace kalaha {
namespace {

using Assignments = std::vector<std::string>;

class Training : public testing::Test {
 public:
  Training() { FakeLearner::interrupt_at_step = FakeLearner::diverge_at_step = -1; }

  bool start(const std::string& run, const Assignments& assignments = {}) {
    const Config config = parse_config(
        "game: {pits: 3, stones: 3}\nstop: {games: 1200}\nthreads: 3\n"
        "network: {width: 16, blocks: 1}\ncheckpoint: {every: 1us, keep: 6}\n"
        "selfplay: {parallel_games: 100, moves_per_round: 8, simulations: 4, opening_moves: 14}\n"
        "learner: {window: 3000, batch_size: 500, reuse: 1.5}\n"
        "evaluation: {every: 400, games: 8, simulations: 2}",
        "test", assignments);
    return Trainer::start(config, here / run, make_fake, warn)->run();
  }
  bool resume(const std::string& run, const Assignments& assignments = {}) {
    FakeLearner::interrupt_at_step = -1;
    return Trainer::resume(here / run, assignments, make_fake, warn)->run();
  }
  std::string model(const std::string& run) const { return contents(here / run / kModelFileName); }
  std::vector<Metrics> rows(const std::string& run) const {
    return parse_metrics(contents(here / run / kMetricsFileName), run);
  }
  std::vector<Path> checkpoints(const std::string& run) const {
    return RunFolder::open(here / run).checkpoints();
  }

  Scratch here;
  std::string warnings;
  Notify warn = [this](const std::string& text) { warnings += text; };
};

THREADED_TEST_F(Training, NeitherSelfPlayThreadsNorEvaluationChangeWhatIsLearnedButTheSeedDoes) {
  start("a");
  start("b", {"threads=1", "evaluation.every=50", "evaluation.opponents=random",
              "evaluation.suite=none"});
  start("c", {"seed=2"});
  EXPECT_TRUE(model("a") == model("b"));
  EXPECT_FALSE(model("a") == model("c"));
  EXPECT_EQ(rows("a").back().find("games"), 1200);
}

TEST_F(Training, AShortRunLearnsFromMostOfItsGames) {
  for (const std::string games : {"1000", "2000", "5000"}) {
    start(games, {"stop.games=" + games, "selfplay.parallel_games=512",
                  "selfplay.moves_per_round=1000", "learner.reuse=1", "learner.batch_size=100",
                  "evaluation.suite=none", "evaluation.opponents=none"});
    const RunState state = state_to_look_at(here / games);
    EXPECT_GT(100 * state.learner.steps, state.progress.positions * 3 / 4) << games;
  }
}

TEST_F(Training, RunsOfOneGameAreJudgedOnTheSamePositionsWhateverTheirLength) {
  for (const std::string pits : {"game.pits=3", "game.pits=6"}) {
    const auto suite = [&](const std::string& run, const char* limit) {
      start(run + pits, {pits, "game.stones=4", limit, "evaluation.opponents=none"});
      return read_suite(game_of("kalaha", pits.back() - '0'), here / (run + pits) / kSuiteFileName);
    };
    const Suite longer = suite("long", "stop.games=1200");
    EXPECT_EQ(format_suite({}, suite("short", "stop.time=1ms"), ""), format_suite({}, longer, ""));
    EXPECT_EQ(longer.size() == 6000, pits == "game.pits=6");
  }
}

THREADED_TEST_F(Training, TheKeptGamesAndTheExportedSamplesAreThoseThatWereLearnedFrom) {
  start("run", {"learner.window=100000"});
  const Rules rules({}, 3);
  const RunState state = state_to_look_at(here / "run");
  EXPECT_EQ(write_samples(state, here / "samples.csv"), state.progress.positions);
  const std::string samples = contents(here / "samples.csv");
  const std::vector<std::string_view> lines = words(samples, "\n");
  EXPECT_EQ(lines[0], "position,stones_in_play,policy_1,policy_2,policy_3,value_target,value,game");
  const Sample& last = state.replay.samples().back();
  const double target = last.value / 128.0;
  EXPECT_TRUE(lines.back().ends_with(fmt::format(
      ",{},{},\"{}\"", target, target + last.position.store_lead(), to_string(state.config.game))));

  std::string positions;
  for (const std::string_view line : lines) positions += line.substr(0, line.find('"', 1) + 1);
  const auto games = parse_games(rules, read_data_file(here / "run" / kKeptGamesFileName));
  EXPECT_EQ(games.size(), 10U);
  for (const GameRecord& game : games) {
    std::vector<GameState> played = replay(rules, game);
    EXPECT_TRUE(played.back().position.is_over());
    played.pop_back();
    std::string in_a_row;
    for (const GameState& before : played)
      in_a_row += '"' + to_string(rules, before.position) + '"';
    EXPECT_NE(positions.find(in_a_row), std::string::npos);
  }
  start("whole", {"selfplay.opening_moves=0"});
  for (const GameRecord& game :
       parse_games(rules, read_data_file(here / "whole" / kKeptGamesFileName)))
    EXPECT_TRUE(game.start == start_position({rules, 3}) && game.players[0] == "first");
}

THREADED_TEST_F(Training, AnInterruptInsideARoundLosesNothingAndTheFolderMayMove) {
  start("whole");
  FakeLearner::interrupt_at_step = 17;
  EXPECT_FALSE(start("broken"));
  append_to_file(here / "broken" / kMetricsFileName, "{\"games\":999}\n{\"gam");
  std::filesystem::rename(here / "broken", here / "moved");
  EXPECT_TRUE(resume("moved", {"threads=2"}));
  EXPECT_TRUE(model("moved") == model("whole"));
  EXPECT_EQ(rows("moved").size(), rows("whole").size());
}

THREADED_TEST_F(Training, TheStatusFollowsTheRunAndOnlyAQueuedRunRecordsARefusal) {
  const auto status = [&] { return read_status(here / "run").value_or(RunStatus()); };
  FakeLearner::interrupt_at_step = 17;
  start("run");
  EXPECT_EQ(status().state, RunStatus::kStopped);
  resume("run");
  record_refusal(here / "run", InputError("a slip"));
  EXPECT_EQ(status().state, RunStatus::kFinished);
  write_status(here / "run", {RunStatus::kQueued});
  record_refusal(here / "run", InputError("one\ntwo"));
  EXPECT_TRUE(status().state == RunStatus::kFailed && status().cause == "one; two");
  here.write("run/status.json", contents(source_file("tests/data/format-1/status.json")));
  EXPECT_EQ(status().state, RunStatus::kFinished);
  here.write("run/status.json", R"({"format_version": 2})");
  EXPECT_TRUE(refuses(status, {"status.json", "newer"}));
}

THREADED_TEST_F(Training, EachLineOfMetricsHasItsKindWhichOlderLinesShowByTheirFigures) {
  start("run", {"stop.games=3000", "evaluation.every=2000"});
  const std::string text = contents(here / "run" / kMetricsFileName);
  const std::string older =
      replace_all(replace_all(text, R"("kind":"training",)", ""), R"("kind":"evaluation",)", "");
  EXPECT_FALSE(contains(older, "kind"));
  for (const std::string& lines : {text, older}) {
    std::vector<Metrics::Kind> kinds;
    for (const Metrics& row : parse_metrics(lines, "")) kinds.push_back(row.kind);
    EXPECT_EQ(kinds, (std::vector{Metrics::kTraining, Metrics::kEvaluation, Metrics::kEvaluation}));
  }
}

THREADED_TEST_F(Training, ADamagedCheckpointFallsBackWithAWarningAndIsKept) {
  start("run");
  const std::string expected = model("run");
  const Path newest = checkpoints("run").back();
  std::filesystem::resize_file(newest / kStateFileName, 5000);
  EXPECT_TRUE(resume("run"));
  EXPECT_TRUE(contains(warnings, "falling back"));
  EXPECT_TRUE(model("run") == expected);
  EXPECT_TRUE(path_exists(newest.string() + ".damaged"));

  for (const Path& checkpoint : checkpoints("run"))
    write_atomically(checkpoint / kStateFileName, {"?"});
  EXPECT_TRUE(refuses([&] { resume("run"); }, {"no whole checkpoint"}));
  EXPECT_TRUE(model("run") == expected);
}

THREADED_TEST_F(Training, AFinishedRunIsLeftAloneOrExtendedWithAFreshSchedule) {
  start("run", {"evaluation.every=50", "learner.warmup_steps=10"});
  const size_t before = rows("run").size();
  const std::string log = contents(here / "run" / kMetricsFileName);
  EXPECT_TRUE(resume("run"));
  EXPECT_EQ(contents(here / "run" / kMetricsFileName), log);

  resume("run", {"stop.games=2400"});
  const std::vector<Metrics> all = rows("run");
  EXPECT_TRUE(contents(here / "run" / kMetricsFileName).starts_with(log));
  EXPECT_LT(all.at(before).find("learning_rate"), all.at(before + 3).find("learning_rate"));
  EXPECT_EQ(all.back().find("learning_rate"), 0);
  EXPECT_EQ(all.back().find("games"), 2400);
}

THREADED_TEST_F(Training, KeysThatMayNotChangeAreRefusedByNameAndNothingIsWritten) {
  start("run");
  const std::string config = contents(here / "run" / kConfigFileName);
  const Assignments changes = {"network.width=32", "seed=9", "stop.games=9999"};
  EXPECT_TRUE(refuses([&] { resume("run", changes); }, {"network.width", "seed"}));
  EXPECT_TRUE(refuses([&] { resume("run", {"evaluation.suite=missing.tsv"}); }, {"missing.tsv"}));
  EXPECT_TRUE(refuses([&] { start("run"); }, {"already holds a run"}));
  EXPECT_EQ(contents(here / "run" / kConfigFileName), config);
}

TEST_F(Training, AFolderFromANewerReleaseIsRefused) {
  here.write("config.yaml", "# format: kalaha-run 2\nseed: 1\n");
  EXPECT_TRUE(refuses([&] { resume("."); }, {"'2'", "newer"}));
}

THREADED_TEST_F(Training, WeightsThatTurnNaNAreNeverSaved) {
  FakeLearner::diverge_at_step = 15;
  EXPECT_THROW(start("run"), Diverged);
  EXPECT_EQ(read_status(here / "run").value_or(RunStatus()).state, RunStatus::kDiverged);
  const RunState state = read_checkpoint(checkpoints("run").back());
  EXPECT_TRUE(state.learner.steps > 0 && state.learner.steps < 15);
  EXPECT_TRUE(serialize(state.learner.model) == model("run"));
}

THREADED_TEST_F(Training, ANewRunCanStartFromAnothersWeights) {
  start("first");
  const std::string init = "network.init=" + (here / "first").string();
  start("second", {init, "learner.learning_rate=0", "stop.games=100"});
  EXPECT_EQ(load_model(here / "second").weights, load_model(here / "first").weights);
  EXPECT_TRUE(refuses([&] { parse_config("game: {pits: 3}", "c", {init}, FileChecks::kAll); },
                      {"network.width=16"}));
}

THREADED_TEST_F(Training, ANewRunCanStartFromAModelOfOtherRulesButNotOfAnotherBoard) {
  start("first");
  const std::string init = "network.init=" + (here / "first").string();
  start("second", {init, "game.rules=avalanche", "learner.learning_rate=0", "stop.games=100"});
  EXPECT_EQ(load_model(here / "second").weights, load_model(here / "first").weights);
  EXPECT_EQ(to_string(load_model(here / "second").game.rules.switches()), "avalanche");
  EXPECT_TRUE(refuses([&] { parse_config("", "c", {init}, FileChecks::kAll); },
                      {"another board", "pits=3"}));
}

TEST(ShippedStart, IsTheLargestModelOfTheNearestRulesThatTheNetworkCanHold) {
  const auto start = [](const std::string& yaml) {
    return named_model(
        parse_config(yaml, "c", {"network.init=pretrained", "game.more_stones=[3,5,6]"}));
  };
  const auto games_behind = [](const std::string& name, const std::string& rules) {
    return model_of(parse_agent(name), game_of(rules)).games;
  };
  const Model small = start("game: {rules: 'capture=opposite,leftovers=owner'}");
  EXPECT_EQ(small.weights,
            with_doubt(*shipped_model(game_of("kalah").rules, ModelSize::kSmall), true).weights);
  EXPECT_EQ(small.game, game_of("capture=opposite,leftovers=owner"));
  const Model between = start("network: {width: 112, blocks: 4}");
  EXPECT_TRUE(between.shape.width == 112 && between.shape.blocks == 4);
  EXPECT_EQ(between.games, games_behind("pretrained:size=small", "kalaha"));
  EXPECT_EQ(start("network: {width: 256, blocks: 4}").games, games_behind("pretrained", "kalaha"));
  EXPECT_TRUE(refuses([&] { start("network: {width: 32}"); }, {"network.width=64"}));
  EXPECT_TRUE(refuses([&] { start("game: {pits: 5}"); }, {"no pretrained model"}));
}

THREADED_TEST_F(Training, OldCheckpointsAreThinnedEvenlyAndKeepOnlyTheirModel) {
  start("run");
  const std::vector<Path> kept = checkpoints("run");
  ASSERT_EQ(kept.size(), 6U);
  for (size_t i = 0; i < kept.size(); ++i) {
    EXPECT_EQ(load_model(kept[i]).game.rules.pits(), 3);
    EXPECT_EQ(path_exists(kept[i] / kStateFileName), i >= 3);
  }
  EXPECT_EQ(least_missed({0, 10, 20, 21, 22, 30, 31, 32}), 3U);
}

THREADED_TEST_F(Training, EveryMetricIsDocumented) {
  start("run");
  const std::string docs = contents(source_file("docs/training-runs.md"));
  const Metrics last = rows("run").back();
  ASSERT_TRUE(last.find("blunder_rate/search") && last.find("score/greedy"));
  for (const auto& entry : last.values)
    EXPECT_TRUE(contains(docs, "`" + entry.first.substr(0, entry.first.find('/'))));
}

THREADED_TEST_F(Training, GamesStartWhereACertificateFindsFailuresAndThatResumesExactly) {
  const Assignments hardened = {"selfplay.certify_every=200", "selfplay.certify_share=1"};
  start("plain");
  start("whole", hardened);
  FakeLearner::interrupt_at_step = 17;
  EXPECT_FALSE(start("broken", hardened));
  EXPECT_FALSE(read_checkpoint(checkpoints("broken").back()).starts.weak_spots.empty());
  resume("broken");
  EXPECT_EQ(model("broken"), model("whole"));
  EXPECT_NE(model("plain"), model("whole"));

  const RunState state = read_checkpoint(checkpoints("whole").back());
  const Position start = state.starts.next(state.config, Random(1)).position;
  EXPECT_TRUE(std::ranges::any_of(state.starts.weak_spots,
                                  [&](const auto& spot) { return spot.position == start; }));
}

}  // namespace
}  // namespace kalaha
