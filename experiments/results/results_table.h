// Results as tables: rounded for people, or with every figure for programs.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "experiments/results/results.h"

namespace kalaha {

/// What the terminal, the report, Markdown and LaTeX all show.
struct ResultsTable {
  std::vector<std::vector<std::string>> cells;  ///< The first row holds the headings.
  std::string alignment;                        ///< An `l` or an `r` for each column.
  std::vector<std::string> notes;               ///< How to read it.
  std::vector<std::string> warnings;
};
ResultsTable table_of(const Results& results);

std::string markdown_of(const ResultsTable& table);
/// A `table` to input into a paper. It compiles by itself too.
std::string latex_of(const ResultsTable& table);

/// A list of the rows. docs/sweeps.md gives the fields.
nlohmann::ordered_json json_of(const Results& results);
/// The same fields, with a column for each setting.
std::string csv_of(const Results& results);

}  // namespace kalaha
