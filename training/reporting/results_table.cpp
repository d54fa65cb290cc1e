#include "training/reporting/results_table.h"

#include <nlohmann/json.hpp>

#include "support/formats/cells.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

/// In the order of RunStatus.
constexpr std::array kStatusNames = {"finished", "unfinished", "diverged", "failed"};
constexpr size_t kMostWarningsShown = 12;

std::string estimate_text(const std::optional<Estimate>& estimate, const char* sign = "") {
  if (!estimate) return "";
  return fmt::format("{}{:.3f}{}", estimate->value >= 0 ? sign : "", estimate->value,
                     estimate->margin ? fmt::format(" ± {:.3f}", *estimate->margin) : "");
}

std::string percent_text(const std::optional<Estimate>& share) {
  if (!share) return "";
  return fmt::format("{:.2f}{}", 100 * share->value,
                     share->margin ? fmt::format(" ± {:.2f}", 100 * *share->margin) : "");
}

std::string remarks_on(const ResultRow& row) {
  const MeasuredResult& lead = row.measures[0];
  std::vector<std::string> remarks = {lead.verdict()};
  if (lead.difference && !lead.difference->margin) remarks = {"noise unknown"};
  if (row.has_other_suite) remarks = {"another suite"};
  for (size_t status = 1; status < kStatusNames.size(); ++status) {
    if (row.statuses[status] > 0)
      remarks.push_back(fmt::format("{} {}", row.statuses[status], kStatusNames[status]));
  }
  if (row.seeds == 0 && row.statuses[0] > 0) remarks.emplace_back("no suite");
  std::erase(remarks, "");
  return join(remarks, ", ");
}

std::vector<std::string> notes_on(const Results& results) {
  const auto rows_where = [&](auto test) { return std::ranges::count_if(results.rows, test); };
  std::vector<std::string> notes = {fmt::format(
      "Stones lost a move and blunders are against perfect play, {}. Alone is stones lost with no "
      "search. Less is better.",
      results.basis)};
  if (rows_where([](const ResultRow& row) { return row.seeds > 1; }) > 0)
    notes.emplace_back("Figures are means over seeds, ± half the width of their 95% interval.");
  if (rows_where([](const ResultRow& row) { return row.seeds == 1; }) > 0)
    notes.emplace_back("One seed says nothing of the noise, so it has no interval.");
  const auto compared =
      rows_where([](const ResultRow& row) { return !row.measures[0].verdict().empty(); });
  if (results.rows.size() > 1) {
    notes.push_back(fmt::format("The difference is in stones lost, from the first row.{}{}",
                                compared > 0 ? " It is within noise if its interval holds 0." : "",
                                compared > 1 ? " By chance alone, one in twenty is not." : ""));
  }
  return notes;
}

nlohmann::ordered_json row_json(const ResultRow& row) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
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
  for (size_t i = 0; const std::string name : kMeasures) {
    const MeasuredResult& measure = row.measures[i++];
    const double most = name.ends_with("rate") ? 1 : HUGE_VAL;
    add(name, measure.mean, 0, most);
    add(name + "_difference", measure.difference, -most, most);
    json[name + "_verdict"] = text_or_null(measure.verdict());
  }
  json["games"] = or_null(row.games);
  json["simulations"] = or_null(row.simulations);
  json["seconds"] = or_null(row.seconds);
  size_t worst = kStatusNames.size() - 1;
  while (worst > 0 && row.statuses[worst] == 0) --worst;
  json["status"] = kStatusNames[worst];
  json["warnings"] = row.warnings;
  json["runs"] = row.folders;
  return json;
}

std::string csv_field(const nlohmann::ordered_json& value) {
  if (value.is_null()) return "";
  if (value.is_number()) return fmt::format("{:.10g}", value.get<double>());
  if (value.is_string()) return csv_cell(value.get<std::string>());
  std::vector<std::string> items;
  for (const auto& item : value)
    items.push_back(item.is_string() ? item.get<std::string>() : item.dump());
  return csv_cell(join(items, "; "));
}

std::string joined_cells(std::vector<std::string> cells, std::string (*escape)(std::string_view),
                         std::string_view separator) {
  for (std::string& cell : cells) cell = escape(cell);
  return join(cells, separator);
}

}  // namespace

ResultsTable table_of(const Results& results) {
  ResultsTable table = {{{"settings", "seeds", "stones lost", "difference", "verdict",
                          "blunders, %", "alone", "games", "time"}},
                        "lrrrlrrrr",
                        notes_on(results),
                        {}};
  for (const ResultRow& row : results.rows) {
    table.cells.push_back({row.group.name, std::to_string(row.seeds),
                           estimate_text(row.measures[0].mean),
                           estimate_text(row.measures[0].difference, "+"), remarks_on(row),
                           percent_text(row.measures[1].mean), estimate_text(row.measures[2].mean),
                           row.games ? with_commas(std::llround(*row.games)) : "",
                           row.seconds ? format_duration(*row.seconds) : ""});
    for (const std::string& warning : row.warnings)
      table.warnings.push_back(fmt::format("{}, {}.", row.group.name, warning));
  }
  if (const size_t all = table.warnings.size(); all > kMostWarningsShown) {
    table.warnings.resize(kMostWarningsShown);
    table.warnings.back() =
        fmt::format("The CSV table has {} more warnings.", all - kMostWarningsShown + 1);
  }
  return table;
}

std::string markdown_of(const ResultsTable& table) {
  std::string text;
  for (const std::vector<std::string>& row : table.cells) {
    text += fmt::format("| {} |\n", joined_cells(row, markdown_cell, " | "));
    if (&row != table.cells.data()) continue;
    for (const char side : table.alignment) text += side == 'l' ? "|---" : "|--:";
    text += "|\n";
  }
  text += fmt::format("\n{}\n", joined_cells(table.notes, markdown_cell, "\n"));
  for (const std::string& warning : table.warnings)
    text += fmt::format("\nWarning: {}\n", markdown_cell(warning));
  return text;
}

std::string latex_of(const ResultsTable& table) {
  std::string rows;
  for (const std::vector<std::string>& row : table.cells) {
    rows += fmt::format("{} \\\\\n", joined_cells(row, latex_cell, " & "));
    if (&row == table.cells.data()) rows += "\\hline\n";
  }
  // \@nodocument is \relax once a document has begun.
  return fmt::format(
      R"(% \input this file, which needs no package. By itself it compiles as a page of its own.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\kalahaend{{}}\else
\documentclass{{article}}\usepackage[a4paper,landscape,margin=1cm]{{geometry}}\begin{{document}}\def\kalahaend{{\end{{document}}}}\fi
\begin{{table}}[htbp]
\centering\footnotesize
\begin{{tabular}}{{{}}}
\hline
{}\hline
\end{{tabular}}
\caption{{{}}}
\end{{table}}
\kalahaend
)",
      table.alignment, rows, joined_cells(table.notes, latex_cell, "\n"));
}

nlohmann::ordered_json json_of(const Results& results) {
  auto rows = nlohmann::ordered_json::array();
  for (const ResultRow& row : results.rows) rows.push_back(row_json(row));
  return rows;
}

std::string csv_of(const Results& results) {
  std::vector<std::string> headings;
  std::string text;
  for (const auto& row : json_of(results)) {
    std::vector<std::string> cells;
    headings.clear();
    for (const auto& field : row.items()) {
      const nlohmann::ordered_json columns =
          field.value().is_object() ? field.value()
                                    : nlohmann::ordered_json{{field.key(), field.value()}};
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
