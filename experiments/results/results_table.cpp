#include "experiments/results/results_table.h"

#include "support/formats/cells.h"
#include "support/mapped.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr size_t kMostWarningsShown = 12;

std::string estimate_text(const std::optional<Estimate>& estimate, const char* sign = "") {
  if (!estimate) return "";
  return fmt::format("{}{:.3f}{}", estimate->value >= 0 ? sign : "", estimate->value,
                     estimate->margin ? fmt::format(" ± {:.3f}", *estimate->margin) : "");
}

std::string percent_text(const std::optional<Estimate>& share, int digits = 2,
                         const char* sign = "") {
  if (!share) return "";
  return fmt::format("{}{:.{}f}{}", share->value >= 0 ? sign : "", 100 * share->value, digits,
                     share->margin ? fmt::format(" ± {:.{}f}", 100 * *share->margin, digits) : "");
}

std::string remarks_on(const ResultRow& row, Basis basis) {
  const MeasuredResult& lead = row.lead(basis);
  std::vector<std::string> remarks = {lead.verdict};
  if (lead.difference && !lead.difference->margin) remarks = {"noise unknown"};
  if (!lead.mean && row.statuses[0] > 0) remarks = {"not measured"};
  if (row.obstacle != nullptr) remarks = {fmt::format("none: {}", row.obstacle->name)};
  for (size_t status = 1; status < kEndingNames.size(); ++status) {
    if (row.statuses[status] > 0)
      remarks.push_back(fmt::format("{} {}", row.statuses[status], kEndingNames[status]));
  }
  std::erase(remarks, "");
  return join(remarks, ", ");
}

struct Column {
  std::string heading;
  char side;
  std::function<std::string(const ResultRow&)> cell;
};

bool has_scores(const Results& results) { return !results.match_games.empty(); }

/// Each way in which the rows' suites fall short of their games.
std::set<std::string> endgames_in(const Results& results) {
  std::set<std::string> all;
  for (const ResultRow& row : results.rows) {
    if (row.measures[0].mean) all.insert(describe_endgames(row.game, row.reach));
  }
  return all;
}

/// The measure that the verdict rests on comes first.
std::vector<Column> columns_of(const Results& results) {
  using Row = const ResultRow&;
  const Basis basis = results.basis;
  const std::set<std::string> endgames = endgames_in(results);
  const bool only_endgames = basis == Basis::kMatches && !endgames.contains("");
  // Among rows of several games, each figure of an endgame says so itself.
  const auto on_suite = [=](const std::string& heading,
                            const std::function<std::string(Row)>& text) -> Column {
    return {(only_endgames ? "endgame " : "") + heading, 'r', [=](Row row) {
              const bool is_marked = !only_endgames && row.measures[0].mean &&
                                     !describe_endgames(row.game, row.reach).empty();
              return text(row) + (is_marked ? " (endgame)" : "");
            }};
  };
  const Column stones =
      on_suite("stones lost", [](Row row) { return estimate_text(row.measures[0].mean); });
  const Column score = {"score, %", 'r', [](Row row) { return percent_text(row.score.mean, 1); }};
  std::vector<Column> columns = {{"settings", 'l', [](Row row) { return row.group.name; }},
                                 {"seeds", 'r', [](Row row) { return std::to_string(row.seeds); }},
                                 basis == Basis::kSuite ? stones : score,
                                 {"difference", 'r',
                                  [=](Row row) {
                                    return basis == Basis::kSuite
                                               ? estimate_text(row.measures[0].difference, "+")
                                               : percent_text(row.score.difference, 1, "+");
                                  }},
                                 {"verdict", 'l', [=](Row row) { return remarks_on(row, basis); }}};
  if (basis == Basis::kMatches && !endgames.empty()) columns.push_back(stones);
  if (basis == Basis::kSuite || !endgames.empty())
    columns.push_back(
        on_suite("blunders, %", [](Row row) { return percent_text(row.measures[1].mean); }));
  if (basis == Basis::kSuite)
    columns.push_back(
        on_suite("alone", [](Row row) { return estimate_text(row.measures[2].mean); }));
  if (basis == Basis::kSuite && has_scores(results)) columns.push_back(score);
  columns.push_back({"weights", 'r', [](Row row) {
                       return row.parameters ? with_commas(int64_t(*row.parameters)) : "";
                     }});
  columns.push_back({"games", 'r', [](Row row) {
                       return row.games ? with_commas(std::llround(*row.games)) : "";
                     }});
  columns.push_back(
      {"time", 'r', [](Row row) { return row.seconds ? format_duration(*row.seconds) : ""; }});
  return columns;
}

/// Such as "6,000 ", if all runs agree.
std::string count_if_shared(const std::set<int>& counts) {
  return counts.size() == 1 ? with_commas(*counts.begin()) + " " : "";
}

std::vector<std::string> notes_on_measures(const Results& results) {
  const std::string search = results.simulations.size() == 1
                                 ? count_if_shared(results.simulations) + "simulations"
                                 : "each row's evaluation.simulations";
  std::set<std::string> opponents;
  for (const ResultRow& row : results.rows) opponents.insert(row.opponent);
  opponents.erase("");
  const std::string score = fmt::format(
      "The score is the share of the points won {}against {}, with {} a move. More is better.",
      results.match_games.size() == 1
          ? fmt::format("in {}games ", count_if_shared(results.match_games))
          : "",
      opponents.size() == 1 ? *opponents.begin() : "evaluation.reference_opponent", search);
  const std::string suite = fmt::format(
      "Stones lost a move and blunders are against perfect play, on {}solved positions, with {} a "
      "move.{} Less is better.",
      count_if_shared(results.positions), search,
      results.basis == Basis::kSuite ? " Alone is stones lost with no search." : "");

  std::set<std::string> endgames = endgames_in(results);
  std::vector<std::string> notes = {results.basis == Basis::kSuite ? suite : score};
  if (results.basis == Basis::kSuite ? has_scores(results) : !endgames.empty())
    notes.push_back(results.basis == Basis::kSuite ? score : suite);
  endgames.erase("");
  if (!endgames.empty()) {
    notes.push_back(fmt::format("No verdict rests on positions that are only {}.",
                                join({endgames.begin(), endgames.end()}, "; or ")));
  }
  return notes;
}

std::vector<std::string> notes_on(const Results& results) {
  const auto rows_where = [&](auto test) { return std::ranges::count_if(results.rows, test); };
  std::vector<std::string> notes = notes_on_measures(results);
  if (rows_where([](const ResultRow& row) { return row.seeds > 1; }) > 0)
    notes.emplace_back("Figures are means over seeds, ± half the width of their 95% interval.");
  if (rows_where([](const ResultRow& row) { return row.seeds == 1; }) > 0)
    notes.emplace_back("One seed says nothing of the noise, so it has no interval.");
  if (results.rows.size() == 1) return notes;
  const auto compared =
      rows_where([&](const ResultRow& row) { return !row.lead(results.basis).verdict.empty(); });
  notes.push_back(fmt::format("The difference is in {}, from the first row.{}{}",
                              results.basis == Basis::kSuite ? "stones lost" : "score",
                              compared > 0 ? " It is within noise if its interval holds 0." : "",
                              compared > 1 ? " By chance alone, one in twenty is not." : ""));
  const auto is_lopsided = [](const ResultRow& row) {
    return row.score.mean && std::abs(row.score.mean->value - 0.5) > 0.45;
  };
  if (results.basis == Basis::kMatches && rows_where(is_lopsided) > 1)
    notes.emplace_back(
        "Scores near 0 or 100% hide differences; evaluation.reference_opponent can name a closer "
        "opponent.");
  std::set<const Obstacle*> explained = {nullptr};
  for (const ResultRow& row : results.rows) {
    if (explained.insert(row.obstacle).second)
      notes.push_back(fmt::format("There is no verdict for \"{}\": in that row or the first, {}.",
                                  row.obstacle->name, row.obstacle->explanation));
  }
  return notes;
}

}  // namespace

ResultsTable table_of(const Results& results) {
  const std::vector<Column> columns = columns_of(results);
  ResultsTable table = {{mapped(columns, &Column::heading)}, "", notes_on(results), {}};
  for (const Column& column : columns) table.alignment += column.side;
  for (const ResultRow& row : results.rows) {
    table.cells.push_back(mapped(columns, [&](const Column& column) { return column.cell(row); }));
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
    text += fmt::format("| {} |\n", join(mapped(row, markdown_cell), " | "));
    if (&row != table.cells.data()) continue;
    for (const char side : table.alignment) text += side == 'l' ? "|---" : "|--:";
    text += "|\n";
  }
  text += fmt::format("\n{}\n", join(mapped(table.notes, markdown_cell), "\n"));
  for (const std::string& warning : table.warnings)
    text += fmt::format("\nWarning: {}\n", markdown_cell(warning));
  return text;
}

std::string latex_of(const ResultsTable& table) {
  std::string rows;
  for (const std::vector<std::string>& row : table.cells) {
    rows += fmt::format("{} \\\\\n", join(mapped(row, latex_cell), " & "));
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
      table.alignment, rows, join(mapped(table.notes, latex_cell), "\n"));
}

}  // namespace kalaha
