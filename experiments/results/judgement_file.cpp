#include "experiments/results/judgement_file.h"

#include "evaluation/truth/reference_suite.h"
#include "support/formats/json_file.h"
#include "support/text/text.h"

namespace kalaha {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reach, fewest, most, early)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Interval, low, high)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MatchScore, opponent, games, score, interval)

constexpr int kJudgementFormat = 2;

/// Version 1 did not store it. Its suite was the game's shipped one, or else the seeded one.
static Reach reach_in_version_1(const Path& run, const Game& game, SuiteMark suite) {
  if (suite.positions == 0) return {};
  if (const SuiteMark kept = mark_of_kept_suite(run); kept == suite) return kept.reach;
  if (const SuiteMark shipped = mark_of(format_suite(game, shipped_suite(game), ""));
      shipped == suite)
    return shipped.reach;
  const Phase range = seeded_range(game);
  return {range.fewest, range.most, range.most};
}

void write_judgement(const Path& run, const Judgement& judgement) {
  nlohmann::ordered_json json = {{"games", judgement.games},
                                 {"weights_checksum", judgement.weights},
                                 {"suite_positions", judgement.suite.positions},
                                 {"suite_checksum", judgement.suite.checksum},
                                 {"suite_stones", nlohmann::json(judgement.suite.reach)},
                                 {"failure", judgement.failure},
                                 {"diverged", judgement.diverged},
                                 {"attempt", judgement.attempt}};
  for (size_t i = 0; judgement.figures && i < kMeasures.size(); ++i)
    json[kMeasures[i]] = (*judgement.figures)[i];
  if (judgement.match) json["match"] = nlohmann::json(*judgement.match);
  write_json_file(run / kJudgementFileName, kJudgementFormat, json);
}

std::optional<Judgement> read_judgement(const Path& run, const Game& game) {
  const auto read = [&](const nlohmann::json& json) {
    Judgement judgement = {.games = json.at("games"),
                           .suite = {json.at("suite_positions"), json.at("suite_checksum")},
                           .weights = json.value("weights_checksum", 0U),
                           .failure = printable(json.at("failure").get<std::string>()),
                           .attempt = json.at("attempt")};
    // Files without the field tell it by the message that was given then.
    judgement.diverged =
        json.value("diverged", judgement.failure.starts_with("the loss became NaN or infinite"));
    judgement.suite.reach = json.contains("suite_stones")
                                ? json.at("suite_stones").get<Reach>()
                                : reach_in_version_1(run, game, judgement.suite);
    if (json.contains("match")) {
      MatchScore& match = judgement.match.emplace(json.at("match").get<MatchScore>());
      match.opponent = printable(match.opponent);
    }
    if (!json.contains(kMeasures[0])) return judgement;
    auto& figures = judgement.figures.emplace();
    for (size_t i = 0; i < kMeasures.size(); ++i) figures[i] = json.at(kMeasures[i]);
    return judgement;
  };
  return read_json_file(run / kJudgementFileName, kJudgementFormat, read);
}

}  // namespace kalaha
