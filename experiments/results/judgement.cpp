#include "experiments/results/judgement.h"

#include <numeric>

#include "agents/naming/player_factory.h"
#include "agents/network_agent.h"
#include "env/notation.h"
#include "models/libtorch.h"
#include "support/formats/checksum.h"
#include "support/text/text.h"
#include "training/named_files.h"
#include "training/reporting/monitor.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

/// A score is then sure to about a point, which is as much as seeds differ by.
constexpr int kFewestJudgingGames = 1000;

/// The names in the metrics of `kMeasures`.
constexpr std::array kMeasureMetrics = {"stones_lost/search", "blunder_rate/search",
                                        "stones_lost/network", "blunder_rate/network"};

/// Without the rules or any check, since a report may read thousands of suites.
int stones_in_play_of(std::string_view row) {
  std::array<int, kMaxPlaces> numbers = {};
  size_t last = 0;
  for (const char c : row.substr(0, row.find('\t'))) {
    if (c == ',') last = std::min(last + 1, numbers.size() - 1);
    if (is_digit(c)) numbers[last] = std::min(10 * numbers[last] + (c - '0'), kMaxStones);
  }
  numbers[last] = numbers[last / 2] = 0;  // The stores.
  return std::reduce(numbers.begin(), numbers.end());
}

MatchScore play_reference_opponent(const Config& config, const Player& player,
                                   const SolverResources& resources) {
  const Player opponent =
      PlayerFactory(config.game, resources).prepare(named_reference_opponent(config));
  const int pairs = (std::max(kFewestJudgingGames, config.evaluation.games) + 1) / 2;
  const Match match = hold_matches(config.game, {player, opponent}, {{0, 1}}, {},
                                   {pairs, kEvaluationSeed}, *resources.pool)
                          .at(0);
  if (match.forfeits() > 0)
    throw RunError("{}", describe_forfeits(match, {player.name, opponent.name}).at(0));
  return {opponent.name, match.tally().games(), match.results.score(),
          score_interval(match.results)};
}

Judgement judgement_in(const Metrics& line, const std::string& opponent, SuiteMark suite) {
  const auto figure = [&](const std::string& name) { return line.find(name).value_or(0); };
  const auto count = [](double value) { return int(std::clamp(value, 0.0, 1e9)); };
  suite.positions = count(line.find("suite_positions").value_or(suite.positions));
  Judgement judgement = {int64_t(std::clamp(figure("games"), 0.0, 1e18)), suite};
  if (line.find(kMeasureMetrics[0]))
    std::ranges::transform(kMeasureMetrics, judgement.figures.emplace().begin(), figure);
  if (line.find("score/" + opponent) && !line.find("forfeits/" + opponent)) {
    judgement.match = {opponent,
                       count(figure("match_games/" + opponent)),
                       figure("score/" + opponent),
                       {figure("score_low/" + opponent), figure("score_high/" + opponent)}};
  }
  return judgement;
}

}  // namespace

SuiteMark mark_of(std::string_view suite_text) {
  uint32_t checksum = 0;
  std::vector<int> stones;
  for (const std::string_view line : words(suite_text, "\r\n")) {
    if (!is_digit(line[0])) continue;
    checksum += crc32c(line);
    stones.push_back(stones_in_play_of(line));
  }
  return {int(stones.size()), checksum, reach_of(stones)};
}

SuiteMark mark_of_kept_suite(const Path& run) {
  const Path file = run / kSuiteFileName;
  return path_exists(file) ? mark_of(read_file(file, kMaxTextBytes)) : SuiteMark();
}

Reach latest_reach(const std::vector<Metrics>& metrics) {
  for (auto line = metrics.rbegin(); line != metrics.rend(); ++line) {
    const auto stones = [&](const char* name) {
      return int(std::clamp<double>(line->find(name).value_or(0), 0, kMaxStones));
    };
    if (line->find("suite_positions"))
      return {stones("suite_fewest_stones"), stones("suite_most_stones"),
              stones("suite_early_stones")};
  }
  return {};
}

Judgement judge(const Path& run, const Config& config, const Suite& suite,
                const SolverResources& resources) {
  const Model model = load_model(run);
  const auto network = network_of(model);
  const Player player = network_player("the model", {network, config.evaluation.search});
  Judgement judgement = {.games = model.games,
                         .suite = mark_of(format_suite(config.game, suite, "")),
                         .weights = checksum_of(model)};
  if (!suite.empty()) {
    const Errors searching = score_suite(suite, player, kEvaluationSeed, *resources.pool).total;
    const Errors alone =
        score_suite(suite, network_player("", {network, {0}}), kEvaluationSeed, *resources.pool)
            .total;
    judgement.figures = {searching.stones_lost(), searching.blunder_rate(), alone.stones_lost(),
                         alone.blunder_rate()};
  }
  if (basis_for(config.game, judgement.suite.reach) == Basis::kMatches)
    judgement.match = play_reference_opponent(config, player, resources);
  return judgement;
}

Judgement latest_judgement(const Config& config, const std::vector<Metrics>& metrics,
                           SuiteMark kept) {
  const std::string opponent = reference_label(config);
  // A run that was never measured in the way that counts may have been in the other.
  for (const Basis basis : {basis_for(config.game, kept.reach), Basis::kSuite}) {
    for (auto line = metrics.rbegin(); line != metrics.rend(); ++line) {
      if (Judgement judgement = judgement_in(*line, opponent, kept);
          judgement.has_figure_for(basis))
        return judgement;
    }
  }
  return {};
}

void write_into(Metrics& last, const Judgement& judgement, SuiteMark kept) {
  if (judgement.figures || judgement.match) last.kind = Metrics::kEvaluation;
  if (judgement.figures && judgement.suite == kept) {
    for (size_t i = 0; i < kMeasures.size(); ++i)
      last.set(kMeasureMetrics[i], (*judgement.figures)[i]);
  }
  if (const std::optional<MatchScore>& match = judgement.match) {
    last.set("match_games/" + match->opponent, match->games);
    last.set("score/" + match->opponent, match->score);
    last.set("score_low/" + match->opponent, match->interval.low);
    last.set("score_high/" + match->opponent, match->interval.high);
  }
}

}  // namespace kalaha
