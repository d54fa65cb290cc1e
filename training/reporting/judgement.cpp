#include "training/reporting/judgement.h"

#include <nlohmann/json.hpp>

#include "agents/network_agent.h"
#include "support/formats/checksum.h"
#include "support/text.h"

namespace kalaha {

constexpr int kJudgementFormat = 1;

SuiteMark mark_of(std::string_view suite_text) {
  SuiteMark mark;
  for (const std::string_view line : words(suite_text, "\r\n")) {
    if (is_digit(line[0])) mark = {mark.positions + 1, mark.checksum + crc32c(line)};
  }
  return mark;
}

Judgement judge(const Path& run, const Config& config, const Suite& suite, ThreadPool& pool) {
  const Model model = load_model(run);
  if (suite.empty()) return {model.games};
  const auto network = integer_network(model);
  const auto errors_with = [&](const SearchSettings& search) {
    return score_suite(suite, network_player("", {network, search}), 1, pool).total;
  };
  const Errors searching = errors_with(config.evaluation.search);
  const Errors alone = errors_with({0});
  return {model.games, mark_of(format_suite(config.game, suite, "")),
          std::array{searching.stones_lost(), searching.blunder_rate(), alone.stones_lost(),
                     alone.blunder_rate()}};
}

Judgement latest_judgement(const std::vector<Metrics>& metrics, SuiteMark kept) {
  for (auto line = metrics.rbegin(); line != metrics.rend(); ++line) {
    if (!line->find("stones_lost/search")) continue;
    const auto figure = [&](const char* name) { return line->find(name).value_or(0); };
    const double positions = line->find("suite_positions").value_or(kept.positions);
    return {int64_t(std::clamp(figure("games"), 0.0, 1e18)),
            {int(std::clamp(positions, 0.0, 1e9)), kept.checksum},
            std::array{figure("stones_lost/search"), figure("blunder_rate/search"),
                       figure("stones_lost/network"), figure("blunder_rate/network")}};
  }
  return {};
}

void write_judgement(const Path& run, const Judgement& judgement) {
  nlohmann::ordered_json json = {{"format_version", kJudgementFormat},
                                 {"games", judgement.games},
                                 {"suite_positions", judgement.suite.positions},
                                 {"suite_checksum", judgement.suite.checksum},
                                 {"failure", judgement.failure},
                                 {"attempt", judgement.attempt}};
  for (size_t i = 0; judgement.figures && i < kMeasures.size(); ++i)
    json[kMeasures[i]] = (*judgement.figures)[i];
  write_atomically(run / kJudgementFileName, {json.dump(2), "\n"});
}

std::optional<Judgement> read_judgement(const Path& run) {
  const Path file = run / kJudgementFileName;
  if (!path_exists(file)) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(read_file(file, 1 << 20));
    if (json.at("format_version") > kJudgementFormat)
      throw InputError("{} has a later format, and needs a newer kalaha", show(file));
    Judgement judgement = {json.at("games"),
                           {json.at("suite_positions"), json.at("suite_checksum")},
                           std::nullopt,
                           printable(json.at("failure").get<std::string>()),
                           json.at("attempt")};
    if (!json.contains(kMeasures[0])) return judgement;
    auto& figures = judgement.figures.emplace();
    for (size_t i = 0; i < kMeasures.size(); ++i) figures[i] = json.at(kMeasures[i]);
    return judgement;
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace kalaha
