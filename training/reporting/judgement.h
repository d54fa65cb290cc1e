// How a run ended, and how good it is: what a results table needs of it.
#pragma once

#include "evaluation/suite.h"
#include "training/reporting/metrics.h"

namespace kalaha {

constexpr std::string_view kJudgementFileName = "result.json";

/// Enough of a suite to tell whether another run was judged on the same one.
struct SuiteMark {
  int positions = 0;
  uint32_t checksum = 0;
  bool operator==(const SuiteMark&) const = default;
};
SuiteMark mark_of(std::string_view suite_text);

/// The first leads in every table. The last two are of the network without search.
constexpr std::array kMeasures = {"stones_lost", "blunder_rate", "alone_stones_lost",
                                  "alone_blunder_rate"};

struct Judgement {
  int64_t games = 0;  ///< That the model had played.
  SuiteMark suite = {};
  std::optional<std::array<double, kMeasures.size()>> figures = {};
  std::string failure = {};  ///< Why the run did not reach its limit.
  std::string attempt = {};  ///< Tells the sitting that failed from later ones, which try again.
};

/// Measures the run's model as `eval` does.
Judgement judge(const Path& run, const Config& config, const Suite& suite, ThreadPool& pool);
/// From the last evaluation in the metrics, whose suite `kept` marks.
Judgement latest_judgement(const std::vector<Metrics>& metrics, SuiteMark kept);

void write_judgement(const Path& run, const Judgement& judgement);
/// Nothing if the file is missing or damaged, since it can be made again. Throws InputError if a
/// later release wrote it.
std::optional<Judgement> read_judgement(const Path& run);

}  // namespace kalaha
