#include <nlohmann/json.hpp>

#include "support/text.h"
#include "tests/helpers.h"
#include "training/experiments/gather.h"
#include "training/reporting/results_table.h"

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
      run.status = RunStatus::kFinished;
      run.judgement = {1000, {6000, 7}, std::array{lost, lost / 4, 4 * lost, lost / 2}};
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
  runs[1].status = RunStatus::kDiverged;
  runs[2].status = RunStatus::kUnfinished;
  runs[3].status = RunStatus::kFailed;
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
  EXPECT_EQ(row(1), Cells({"run-2", "1", "0.100", "", "another suite"}));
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
    if (i % 50 == 49) lines[i].add("score/greedy", 1);
  }
  thin_metrics(lines, 2);
  EXPECT_EQ(lines.size(), 1000U);
  thin_metrics(lines, 100);
  EXPECT_LE(lines.size(), 100U);
  EXPECT_EQ(std::ranges::count_if(
                lines, [](const Metrics& line) { return line.find("score/greedy").has_value(); }),
            20);
  EXPECT_TRUE(lines.back().find("games") == 10'000 && lines.back().find("games_in_line") == 10);
}

TEST(Reports, ASuiteHasOneMarkWhateverItsLineEnds) {
  const std::string suite = format_suite({}, tenth_of_reference({}), "");
  EXPECT_EQ(mark_of(suite).positions, 600);
  for (const char* end : {"\r\n", "\r"})
    EXPECT_TRUE(mark_of(replace_all(suite, "\n", end)) == mark_of(suite));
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
