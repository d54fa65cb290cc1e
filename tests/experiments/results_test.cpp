#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include <nlohmann/json.hpp>

#include "experiments/gather.h"
#include "experiments/results/results_table.h"
#include "support/text/text.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

using Cells = std::vector<std::string>;

class ResultsOf : public testing::Test {
 public:
  /// A run for each of `stones`, with seeds from 1 on.
  void add(const std::vector<std::string>& settings, const std::vector<double>& stones) {
    for (int64_t seed = 1; const double lost : stones) {
      ReportedRun run = {fmt::format("run-{}", runs.size()), parse_config("", "", settings)};
      run.config.seed = seed++;
      run.status = Ending::kFinished;
      run.judgement = {
          1000, {6000, 7, {12, 42, 40}}, std::array{lost, lost / 4, 4 * lost, lost / 2}};
      runs.push_back(run);
    }
  }
  Results results() const { return results_of(group_by_seed(runs)); }
  /// The name, the seeds, stones lost, the difference and the verdict.
  Cells row(size_t index) const {
    const Cells cells = table_of(results()).cells.at(index + 1);
    return {cells.begin(), cells.begin() + 5};
  }

  std::vector<ReportedRun> runs;
};

TEST_F(ResultsOf, SeveralSeedsSayWhichDifferencesAreWithinNoise) {
  add({"learner.reuse=1"}, {0.10, 0.11, 0.12});
  add({"learner.reuse=2", "threads=3"}, {0.12, 0.13, 0.14});
  add({"learner.reuse=3"}, {0.13, 0.14, 0.15});
  add({"learner.reuse=4"}, {0.07, 0.08, 0.09});
  add({"learner.reuse=5"}, {0.9});
  EXPECT_EQ(row(0), Cells({"learner.reuse=1", "3", "0.110 ± 0.025", "", ""}));
  EXPECT_EQ(row(1),
            Cells({"learner.reuse=2", "3", "0.130 ± 0.025", "+0.020 ± 0.023", "within noise"}));
  EXPECT_EQ(row(2).back(), "worse");
  EXPECT_EQ(row(3), Cells({"learner.reuse=4", "3", "0.080 ± 0.025", "-0.030 ± 0.023", "better"}));
  EXPECT_EQ(row(4), Cells({"learner.reuse=5", "1", "0.900", "+0.790", "noise unknown"}));
  const auto json = json_of(results());
  EXPECT_NEAR(json[0]["blunder_rate_high"].get<double>(), (0.11 + 0.024841) / 4, 1e-6);
  EXPECT_TRUE(json[4]["blunder_rate_low"].is_null() && json[4]["settings"]["learner.reuse"] == 5);
}

TEST_F(ResultsOf, ADivergedRunCountsAndAFailedOrUnfinishedOneDoesNotAndAllAreNamed) {
  add({}, {0.1, 0.9, 0.5, 0.5});
  runs[1].status = Ending::kDiverged;
  runs[2].status = Ending::kUnfinished;
  runs[3].status = Ending::kFailed;
  runs[3].judgement = {};
  runs[3].warnings = {"the disk is full"};
  EXPECT_EQ(row(0), Cells({"run-0 and others", "2", "0.500 ± 5.082", "",
                           "1 unfinished, 1 diverged, 1 failed"}));
  EXPECT_TRUE(contains(markdown_of(table_of(results())), "seed 4: the disk is full"));
  const auto json = json_of(results())[0];
  EXPECT_TRUE(json["status"] == "failed" && json["stones_lost_low"] == 0 &&
              json["blunder_rate_high"] == 1);
}

TEST_F(ResultsOf, AnotherSuiteGivesNoDifferenceAndACopyOfASeedIsNoNewSeed) {
  add({}, {0.1, 0.2});
  add({}, {0.1});
  runs[2].judgement.suite.checksum = 8;
  EXPECT_EQ(row(0)[0], "run-0, run-1");
  EXPECT_EQ(row(1), Cells({"run-2", "1", "0.100", "", "none: another suite"}));
}

TEST_F(ResultsOf, WhereTheSuiteIsOnlyAnEndgameOrThereIsNoneTheVerdictRestsOnMatches) {
  // The second row plays endgames better, and whole games worse.
  add({"game.stones=12", "learner.reuse=1"}, {0.20, 0.21, 0.22});
  add({"game.stones=12", "learner.reuse=2"}, {0.10, 0.11, 0.12});
  EXPECT_EQ(row(1), Cells({"learner.reuse=2", "3", "", "", "none: not measured"}));
  for (size_t i = 0; i < runs.size(); ++i)
    runs[i].judgement.match = {"minimax:8", 1000,
                               std::array{0.70, 0.71, 0.72, 0.60, 0.61, 0.62}[i]};
  const Cells expected = {"learner.reuse=2", "3", "61.0 ± 2.5", "-10.0 ± 2.3", "worse"};
  EXPECT_EQ(row(1), expected);
  const std::string table = markdown_of(table_of(results()));
  for (const char* part : {"| score, % | difference | verdict | endgame stones lost |",
                           "1,000 games against minimax:8", "12 to 42 of the 144 stones"})
    EXPECT_TRUE(contains(table, part));
  const auto json = json_of(results())[1];
  EXPECT_TRUE(json["basis"] == "matches" && json["verdict"] == "worse" &&
              json["score_verdict"] == "worse" && json["stones_lost_verdict"].is_null() &&
              json["game"] == "rules=kalaha pits=6 stones=12")
      << json;

  for (ReportedRun& run : runs) run.judgement = {.games = 1000, .match = run.judgement.match};
  EXPECT_EQ(row(1), expected);
  EXPECT_FALSE(contains(markdown_of(table_of(results())), "stones lost"));
  runs[5].judgement.match = {"minimax:2", 1000, 0.62};
  EXPECT_EQ(row(1).back(), "none: another opponent");
}

TEST_F(ResultsOf, NoVerdictIsGivenWhereSomethingElseCouldExplainTheDifference) {
  add({"stop.time=1m", "learner.reuse=1"}, {0.20, 0.21, 0.22});
  add({"stop.time=1m", "learner.reuse=2"}, {0.10, 0.11, 0.12});
  for (ReportedRun& run : runs) run.provenance = {{{"one", "cpu", 2}}, {{"network.init=base", 1}}};
  const std::vector<ReportedRun> sound = runs;
  EXPECT_EQ(json_of(results())[1]["verdict"], "better");
  using Change = std::function<void(ReportedRun&)>;
  for (const auto& [obstacle, change] : std::vector<std::pair<std::string, Change>>{
           {"seeds missing",
            [](ReportedRun& run) { run.status = Ending::kDiverged, run.judgement = {}; }},
           {"seeds missing", [](ReportedRun& run) { run.status = Ending::kUnfinished; }},
           {"not measured", [](ReportedRun& run) { run.is_as_planned = false; }},
           {"another release", [](ReportedRun& run) { run.provenance.tuned_edition = 2; }},
           {"changed files",
            [](ReportedRun& run) { run.provenance.contents["network.init=base"] = 2; }},
           {"other hardware",
            [](ReportedRun& run) { run.provenance.hardware = {{"two", "cpu", 2}}; }},
           {"other hardware",
            [](ReportedRun& run) { run.provenance.hardware.insert({"one", "cpu", 8}); }},
           {"other hardware", [](ReportedRun& run) { run.provenance.hardware.clear(); }}}) {
    for (const size_t changed : {1, 4}) {  // In the first row, and in the other.
      runs = sound;
      change(runs[changed]);
      const auto json = json_of(results())[1];
      EXPECT_TRUE(json["no_verdict"] == obstacle && json["verdict"].is_null() &&
                  json["blunder_rate_verdict"].is_null() &&
                  json["stones_lost_difference"].is_null())
          << json;
      EXPECT_TRUE(contains(markdown_of(table_of(results())), "no verdict for \"" + obstacle));
    }
  }
  for (ReportedRun& run : runs) run.config.stop = {1000, 0};
  EXPECT_EQ(json_of(results())[1]["verdict"], "better")
      << "a limit in games is the same on any processor";
  for (ReportedRun& run : runs) run.judgement.weights = uint32_t(run.config.seed);
  EXPECT_EQ(json_of(results())[1]["no_verdict"], "the same runs");
}

TEST_F(ResultsOf, ANameStaysTextInEveryTable) {
  add({}, {0.1});
  runs[0].name = "=1+1,\"<b>|[x](y)_\\input{z}&%--中\n";
  EXPECT_TRUE(contains(csv_of(results()), R"("'=1+1,""<b>|[x](y)_\input{z}&%--中\x0a",,1,0.1,,,)"));
  EXPECT_TRUE(contains(markdown_of(table_of(results())),
                       R"(| =1+1,"&lt;b&gt;\|\[x\](y)\_\\input{z}&amp;%--中\\x0a | 1 |)"));
  EXPECT_TRUE(contains(latex_of(table_of(results())),
                       R"({[}x{]}(y)\_\textbackslash{}input\{z\}\&\%-{}-{[U+4E2D]})"));
}

TEST(Reports, ManyRunsKeepLinesOfEachKindUpToTheirLast) {
  std::vector<Metrics> lines(1000);
  for (size_t i = 0; i < lines.size(); ++i) {
    lines[i].add("games", double(10 * (i + 1)));
    if (i % 50 == 49) lines[i].kind = Metrics::kEvaluation;
  }
  thin_metrics(lines, 2);
  EXPECT_EQ(lines.size(), 1000U);
  thin_metrics(lines, 100);
  EXPECT_LE(lines.size(), 100U);
  EXPECT_EQ(std::ranges::count(lines, Metrics::kEvaluation, &Metrics::kind), 20);
  EXPECT_TRUE(lines.back().find("games") == 10'000 && lines.back().find("games_in_line") == 10);
}

TEST(Reports, ASuiteHasOneMarkWhateverItsLineEnds) {
  const std::string suite = format_suite({}, tenth_of_reference({}), "");
  EXPECT_EQ(mark_of(suite).positions, 600);
  const auto numbers = [](const Reach& reach) {
    return std::array{reach.fewest, reach.most, reach.early};
  };
  EXPECT_EQ(numbers(mark_of(suite).reach), numbers(reach_of(tenth_of_reference({}))));
  for (const char* end : {"\r\n", "\r"})
    EXPECT_TRUE(mark_of(replace_all(suite, "\n", end)) == mark_of(suite));
}

#ifdef __linux__
TEST(Reports, EachRunsFolderIsOpenedSinceNfsOtherwiseRemembersThatItsResultWasMissing) {
  const Scratch here;
  copy(source_file("tests/data/format-1/sweep"), here / "s",
       std::filesystem::copy_options::recursive);
  const Descriptor events(inotify_init1(IN_NONBLOCK));
  inotify_add_watch(events.get(), (here / "s/learner.learning_rate=0.01/seed-1").c_str(), IN_OPEN);
  ThreadPool pool(1);
  read_comparison({here / "s"}, pool, ignore_notice);
  alignas(inotify_event) std::array<char, 4096> bytes = {};
  ASSERT_GT(read(events.get(), bytes.data(), bytes.size()), 0);
  EXPECT_EQ(reinterpret_cast<const inotify_event*>(bytes.data())->len, 0U)
      << "the folder itself comes first";
}
#endif

TEST(Reports, ASweepOfFormatTwoStillOpens) {
  ThreadPool pool(1);
  const Comparison comparison =
      read_comparison({source_file("tests/data/format-2/sweep")}, pool, ignore_notice);
  const auto stored = nlohmann::json::parse(
      contents(source_file("tests/data/format-2/sweep/tiny/seed-1/result.json")));
  const auto row = json_of(results_of(comparison)).at(0);
  EXPECT_TRUE(row["status"] == "finished" && row["basis"] == "matches");
  EXPECT_EQ(row["score"].get<double>(), stored["match"]["score"].get<double>());
  EXPECT_TRUE(comparison.runs[0].provenance.hardware.size() == 1 &&
              comparison.runs[0].provenance.contents.size() == 1);
}

TEST(Reports, ASweepOfFormatOneStillOpens) {
  ThreadPool pool(1);
  const Results results =
      results_of(read_comparison({source_file("tests/data/format-1/sweep")}, pool, ignore_notice));
  ASSERT_EQ(results.rows.size(), 2U);
  const auto stored = nlohmann::json::parse(contents(
      source_file("tests/data/format-1/sweep/learner.learning_rate=0.01/seed-1/result.json")));
  const auto rows = json_of(results);
  EXPECT_EQ(rows[0]["stones_lost"].get<double>(), stored["stones_lost"].get<double>());
  EXPECT_TRUE(rows[0]["status"] == "finished" && rows[1]["status"] == "diverged");
}

}  // namespace
}  // namespace kalaha
