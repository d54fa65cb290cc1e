#include "support/formats/cells.h"

#include <fmt/format.h>

#include <map>

#include "support/text/encoding.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

bool is_among(char c, std::string_view marks) { return marks.find(c) != std::string_view::npos; }

std::string latex_of(char32_t character, std::string_view bytes) {
  static const std::map<char32_t, const char*> named = {
      {'\\', "\\textbackslash{}"},  {'~', "\\textasciitilde{}"},
      {'^', "\\textasciicircum{}"}, {'<', "\\textless{}"},
      {'>', "\\textgreater{}"},     {'|', "\\textbar{}"},
      {'"', "\\texttt{\"}"},        {U'±', "$\\pm$"}};
  if (named.contains(character)) return named.at(character);
  if (is_among(bytes[0], "#$%&_{}")) return fmt::format("\\{}", bytes);
  // These could join with a neighbour, or with the `\\` that ends the row before.
  if (is_among(bytes[0], "[]*`'")) return fmt::format("{{{}}}", bytes);
  const bool in_every_font =
      character < 0x80 || (character >= U'À' && character <= U'ÿ' &&
                           std::u32string_view(U"ÐÞðþ").find(character) == std::string_view::npos);
  return in_every_font ? std::string(bytes) : fmt::format("{{[U+{:04X}]}}", uint32_t{character});
}

}  // namespace

std::string csv_cell(std::string_view text) {
  if (text.empty()) return "";
  const std::string shown = printable(text);
  const std::string_view start = trim(shown);
  std::string cell = !start.empty() && is_among(start[0], "=+-@") ? "\"'" : "\"";
  for (const char c : shown) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string markdown_cell(std::string_view text) {
  static const std::map<char, const char*> entities = {
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}};
  std::string cell;
  for (const char c : printable(text)) {
    if (is_among(c, "\\`*_[]|~$")) cell += '\\';
    entities.contains(c) ? cell += entities.at(c) : cell += c;
  }
  return cell;
}

std::string latex_cell(std::string_view text) {
  const std::string shown = printable(text);
  std::string cell;
  for (std::string_view rest = shown; !rest.empty();) {
    const Character first = first_character(rest);
    if (first.code == '-' && cell.ends_with('-')) cell += "{}";  // Or the two become a dash.
    cell += latex_of(first.code, rest.substr(0, first.length));
    rest.remove_prefix(first.length);
  }
  return cell;
}

}  // namespace kalaha
