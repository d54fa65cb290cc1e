// The results with every figure, for programs.
#include <nlohmann/json.hpp>

#include "evaluation/result_json.h"
#include "experiments/results/results_table.h"
#include "support/formats/cells.h"
#include "support/mapped.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

Json row_json(const ResultRow& row, Basis basis) {
  const auto text_or_null = [](const std::string& text) {
    return text.empty() ? Json() : Json(text);
  };
  Json json = {{"name", row.group.name},
               {"config", text_or_null(row.group.config)},
               {"settings", settings_json(row.group.settings)},
               {"seeds", row.seeds}};
  const auto add = [&](const std::string& name, const std::optional<Estimate>& estimate,
                       double least, double most) {
    json[name] = estimate ? Json(estimate->value) : Json();
    for (const auto& [end, sign] : {std::pair{"_low", -1}, {"_high", 1}}) {
      json[name + end] =
          estimate && estimate->margin
              ? Json(std::clamp(estimate->value + sign * *estimate->margin, least, most))
              : Json();
    }
  };
  const auto add_measure = [&](const std::string& name, const MeasuredResult& measure) {
    const double most = name.ends_with("stones_lost") ? HUGE_VAL : 1;
    add(name, measure.mean, 0, most);
    add(name + "_difference", measure.difference, -most, most);
    json[name + "_verdict"] = text_or_null(measure.verdict);
  };
  for (size_t i = 0; i < kMeasures.size(); ++i) add_measure(kMeasures[i], row.measures[i]);
  json["games"] = or_null(row.games);
  json["simulations"] = or_null(row.simulations);
  json["seconds"] = or_null(row.seconds);
  size_t worst = kEndingNames.size() - 1;
  while (worst > 0 && row.statuses[worst] == 0) --worst;
  json["status"] = kEndingNames[worst];
  json["warnings"] = row.warnings;
  json["runs"] = row.folders;
  json["game"] = to_string(row.game);
  json["basis"] = to_string(basis);
  json["verdict"] = text_or_null(row.lead(basis).verdict);
  json["no_verdict"] = text_or_null(row.obstacle != nullptr ? row.obstacle->name : "");
  json["opponent"] = text_or_null(row.opponent);
  add_measure("score", row.score);
  json["suite_fewest_stones"] = row.reach.most > 0 ? Json(row.reach.fewest) : Json();
  json["suite_most_stones"] = row.reach.most > 0 ? Json(row.reach.most) : Json();
  json["parameters"] = or_null(row.parameters);
  return json;
}

std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return fmt::format("{:.10g}", value.get<double>());
  if (value.is_string()) return csv_cell(value.get<std::string>());
  std::vector<std::string> items;
  for (const auto& item : value)
    items.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  return csv_cell(join(items, "; "));
}

}  // namespace

Json json_of(const Results& results) {
  return mapped(results.rows, [&](const ResultRow& row) { return row_json(row, results.basis); });
}

std::string csv_of(const Results& results) {
  std::vector<std::string> headings;
  std::string text;
  for (const auto& row : json_of(results)) {
    std::vector<std::string> cells;
    headings.clear();
    for (const auto& field : row.items()) {
      const Json columns =
          field.value().is_object() ? field.value() : Json{{field.key(), field.value()}};
      for (const auto& column : columns.items()) {
        headings.push_back(column.key());
        cells.push_back(csv_field(column.value()));
      }
    }
    text += join(cells, ",") + "\n";
  }
  return join(headings, ",") + "\n" + text;
}

}  // namespace kalaha
