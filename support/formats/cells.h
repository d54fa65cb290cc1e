// Users' text as a cell of a table, in which nothing of it can act as a formula or as markup.
#pragma once

#include <string>
#include <string_view>

namespace kalaha {

/// In quotes unless it is empty. An apostrophe keeps a spreadsheet from running it.
std::string csv_cell(std::string_view text);
std::string markdown_cell(std::string_view text);
/// For plain LaTeX with no package. A letter that its fonts lack is given by number, as `U+4E2D`.
std::string latex_cell(std::string_view text);

}  // namespace kalaha
