#include "training/reporting/metrics.h"

#include <chrono>
#include <cmath>
#include <nlohmann/json.hpp>

#include "agents/search/searches.h"
#include "support/error.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr int kMetricsFormat = 1;

constexpr std::array kKindNames = {"training", "evaluation"};

/// Lines that were written before they had a kind show it by their figures.
Metrics::Kind kind_of(const nlohmann::ordered_json& line) {
  if (line.contains("kind")) return Metrics::Kind(line["kind"] == kKindNames[Metrics::kEvaluation]);
  for (const auto& item : line.items()) {
    if (item.key().find('/') != std::string::npos && !item.key().starts_with("opening/"))
      return Metrics::kEvaluation;
  }
  return Metrics::kTraining;
}

void add_opening_view(const Model& model, std::shared_ptr<const Network> network,
                      Metrics& metrics) {
  const Root start = {start_position(model.game)};
  SearchResult view;
  make_search({std::move(network), {.simulations = 0}})->search({&start, 1}, {&view, 1});
  for (int pit = 0; pit < model.game.rules.pits(); ++pit) {
    metrics.add(fmt::format("opening/pit_{}", pit + 1), view.policy[pit]);
  }
  if (model.shape.value == ValueKind::kMargin) metrics.add("start_value", view.value);
}

}  // namespace

void Metrics::set(const std::string& name, double value) {
  const auto found = std::ranges::find(values, name, &decltype(values)::value_type::first);
  if (found == values.end()) return add(name, value);
  found->second = value;
}

std::optional<double> Metrics::find(std::string_view name) const {
  for (const auto& [key, value] : values) {
    if (key == name) return value;
  }
  return std::nullopt;
}

Metrics training_metrics(const RunState& state, const Learner& learner) {
  const Progress& progress = state.progress;
  const Interim& interim = progress.interim;
  Metrics metrics;
  const auto add_mean = [&](const char* name, double sum, double count) {
    if (count > 0) metrics.add(name, sum / count);
  };
  metrics.add("format_version", kMetricsFormat);
  metrics.add("games", double(progress.games));
  metrics.add("positions", double(progress.positions));
  metrics.add("simulations", double(progress.simulations));
  metrics.add("steps", double(state.learner.steps));
  metrics.add("seconds", progress.seconds);
  metrics.add("evaluation_seconds", progress.evaluation_seconds);
  metrics.add(
      "unix_seconds",
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count());
  const double busy = interim.simulations > 0 ? progress.seconds - interim.started_at : 0;
  add_mean("games_per_second", double(interim.games), busy);
  add_mean("simulations_per_second", double(interim.simulations), busy);
  metrics.add("learning_rate", learning_rate(state, state.learner.steps));
  add_mean("policy_loss", interim.losses.policy, double(interim.steps));
  add_mean("value_loss", interim.losses.value, double(interim.steps));
  if (!state.config.learner.loss.empty())
    add_mean("own_loss", interim.losses.own, double(interim.steps));
  add_mean("policy_entropy", interim.losses.entropy, double(interim.steps));
  add_mean("game_length", double(interim.plies), double(interim.games));
  add_mean("first_player_score", interim.first_player_points, double(interim.games));
  add_opening_view(state.learner.model, learner.player(state.learner.model), metrics);
  return metrics;
}

nlohmann::ordered_json to_json(const Metrics& metrics) {
  nlohmann::ordered_json object = {{"kind", kKindNames[metrics.kind]}};
  for (const auto& [name, value] : metrics.values) {
    // Seven digits are all that a measurement earns, and a count has no fraction.
    const double size = std::abs(value);
    if (size < 1e15 && (size >= 1e6 || value == std::round(value))) {
      object[name] = std::llround(value);
    } else {
      object[name] = std::strtod(fmt::format("{:.7g}", value).c_str(), nullptr);
    }
  }
  return object;
}

std::string to_json_line(const Metrics& metrics) { return to_json(metrics).dump() + "\n"; }

std::vector<Metrics> parse_metrics(std::string_view text, const std::string& file_name) {
  std::vector<Metrics> rows;
  const std::vector<std::string_view> lines = split(text, "\n");
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto json = nlohmann::ordered_json::parse(lines[i], nullptr, false);
    if (!json.is_object()) {
      if (lines[i].empty() || i + 1 == lines.size()) continue;
      throw InputError("{}:{}: the line is not a JSON object", file_name, i + 1);
    }
    Metrics& row = rows.emplace_back(Metrics{{}, kind_of(json)});
    for (const auto& item : json.items()) {
      if (item.value().is_number()) row.add(item.key(), item.value().get<double>());
    }
  }
  return rows;
}

}  // namespace kalaha
