// Text as people save and type it, and text that is safe to show back to them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kalaha {

/// With '\n' line ends and no byte-order mark. No-break spaces become spaces, and the typographic
/// minus a hyphen.
std::string plain_text(std::string_view utf8);
/// `plain_text` of a file's bytes. Throws InputError as `to_utf8` does.
std::string decode_text(std::string_view bytes);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
bool is_digit(char c);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// The parts between any of `separators`, trimmed, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// As `split`, without the empty parts.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// `a, b or c`, of at least one.
std::string one_of(std::vector<std::string> parts);

struct Assignment {
  std::string key;  ///< In lower case.
  std::string_view value;
};
/// Reads `KEY=VALUE`, and trims both. Throws InputError if there is no `=`.
Assignment split_assignment(std::string_view text);

/// `text` as valid UTF-8 with its control characters spelt out, so it cannot steer a terminal.
std::string printable(std::string_view text);
/// `text` for a message: printable, shortened, and in quotes.
std::string quote(std::string_view text);
/// `text` as one word of a shell command.
std::string shell_word(std::string_view text);

/// The candidate that takes the fewest edits to reach from `word`.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);

/// The index of `text` among `names`, whatever its case. Throws InputError if it is not there.
size_t parse_choice(std::string_view text, const std::vector<std::string>& names);

}  // namespace kalaha
