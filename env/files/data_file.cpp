#include "env/files/data_file.h"

#include <algorithm>

#include "env/notation.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr int kTextFormatVersion = 1;

/// A title or a row of column names: it starts with a word, and is not a row with a typing mistake.
bool is_heading(const std::vector<std::string_view>& fields) {
  const auto is_number = [](std::string_view field) { return is_digit(field[0]); };
  const bool mostly_numbers =
      2 * std::count_if(fields.begin(), fields.end(), is_number) > std::ssize(fields);
  return !is_number(fields[0]) && !(mostly_numbers && fields.size() >= 4);
}

/// These would otherwise pass for comments, and their rows would vanish.
bool is_spreadsheet_error(std::string_view field) {
  constexpr std::array kErrors = {"#DIV/0!", "#N/A",  "#NAME?", "#NULL!",
                                  "#NUM!",   "#REF!", "#VALUE!"};
  return std::find(kErrors.begin(), kErrors.end(), field) != kErrors.end();
}

/// What follows `label:` in a comment, less the padding that a spreadsheet adds.
std::optional<std::string> labelled(std::string_view comment, std::string_view label) {
  const size_t colon = comment.find(':');
  if (colon == std::string_view::npos || lower(trim(comment.substr(0, colon))) != label) return {};
  std::string rest(comment.substr(colon + 1));
  std::erase(rest, '"');
  rest.erase(rest.find_last_not_of(",;\t ") + 1);
  return rest;
}

void set_game(DataFile& file, const Game& game) {
  if (file.game && file.game->rules != game.rules)
    throw InputError("a second game, {}, after {}", to_string(game), to_string(*file.game));
  file.game = game;
}

/// A CSV file has no comments, so each of its rows has a cell such as `rules=kalah pits=6
/// stones=4`. That also outlasts sorting and filtering. A `#` in an earlier cell, as in `#N/A`,
/// does not hide it. Empty if `row` has none.
std::string_view game_cell(std::string_view row) {
  constexpr std::string_view kEdges = "\",;\t";
  const size_t start = row.rfind("rules=");
  const size_t stones = row.find(" stones=", start);
  if (stones == std::string_view::npos || start == 0) return {};
  const std::string_view before = row.substr(0, row.find_last_not_of(' ', start - 1) + 1);
  const std::string_view cell = row.substr(start, row.find_first_of(kEdges, stones) - start);
  const bool is_whole = !before.empty() && kEdges.find(before.back()) != std::string_view::npos;
  const std::vector<std::string_view> parts = words(cell);
  return is_whole && parts.size() == 3 && parts[1].starts_with("pits=") ? cell : std::string_view();
}

void read_comment(DataFile& file, std::string_view comment) {
  if (const auto text = labelled(comment, "game"); text && text->find('=') != std::string::npos)
    set_game(file, parse_game(*text));
  if (const auto text = labelled(comment, "format")) {
    const std::vector<std::string_view> parts = words(*text);
    if (parts.size() == 2 && parts[0].starts_with("kalaha-") &&
        parse_int(parts[1], 1, 1'000'000) > kTextFormatVersion) {
      throw InputError("format version {} needs a newer kalaha", parts[1]);
    }
  }
}

}  // namespace

bool DataFile::add_line(int line, std::string_view text) {
  if (text.size() > kMaxLineBytes) {
    throw InputError("the line is longer than the limit of {}", format_size(kMaxLineBytes));
  }
  if (text.find('\0') != std::string_view::npos) {
    throw InputError("a zero byte; save this as text in UTF-8");
  }
  const std::vector<std::string_view> fields = split_fields(text);
  if (fields.empty()) return false;
  if (is_spreadsheet_error(fields[0]))
    throw InputError("{} is a spreadsheet's error", quote(fields[0]));
  if (fields[0].starts_with('#')) {
    read_comment(*this, text.substr(text.find('#') + 1));
    return false;
  }
  if (rows.empty() && is_heading(fields)) return false;
  if (const std::string_view cell = game_cell(text); !cell.empty())
    set_game(*this, parse_game(cell));
  rows.push_back({line, std::string(trim(text))});
  return true;
}

void DataFile::for_each_row(const std::function<void(std::string_view)>& read) const {
  for (const Row& row : rows)
    in_context(fmt::format("{}:{}", name, row.line), [&] { read(row.text); });
}

std::vector<DeclaredGame> DataFile::declared_games() const {
  if (!game) return {};
  return {{name, *game}};
}

DataFile parse_data_file(std::string_view bytes, const std::string& name) {
  DataFile file;
  file.name = name;
  LineReader lines = in_context(name, [&] { return LineReader(bytes); });
  for (int line = 1; const std::optional<std::string> text = lines.next(); ++line) {
    in_context(fmt::format("{}:{}", name, line), [&] { file.add_line(line, *text); });
  }
  if (file.rows.empty()) throw InputError("{} holds no positions", name);
  return file;
}

DataFile read_data_file(const Path& path) {
  return parse_data_file(read_file(path, kMaxTextBytes), show(path));
}

std::string data_file_header(std::string_view kind, const Game& game) {
  return fmt::format("# game: {}\n# format: kalaha-{} {}\n", to_string(game), kind,
                     kTextFormatVersion);
}

std::string_view without_comment(std::string_view row) { return row.substr(0, row.find('#')); }

Position position_in_row(const Rules& rules, std::string_view row) {
  row = without_comment(row);
  const std::vector<std::string_view> first_cell =
      split_fields(row.substr(0, row.find_first_of("\t;\"", 1)));
  if (std::ssize(first_cell) == 2 * rules.pits() + 2) return parse_position(rules, first_cell);
  return parse_position(rules, row);
}

}  // namespace kalaha
