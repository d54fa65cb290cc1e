#include "support/text/text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "support/error.h"
#include "support/text/encoding.h"

namespace kalaha {
namespace {

/// The length of the printable UTF-8 character that starts `text`, or 0 if there is none.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const Character first = first_character(text.substr(0, 4));
  return first.code < 0xa0 ? 0 : first.length;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + size_t(letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string decode_text(std::string_view bytes) { return plain_text(to_utf8(bytes)); }

std::string plain_text(std::string_view utf8) {
  std::string text = replace_all(utf8, "\xef\xbb\xbf", "");
  text = replace_all(text, "\xc2\xa0", " ");
  text = replace_all(text, "\xe2\x88\x92", "-");
  text = replace_all(text, "\r\n", "\n");
  std::replace(text.begin(), text.end(), '\r', '\n');
  if (text.ends_with('\x1a')) text.pop_back();  // The end-of-file mark of old Windows tools.
  return text;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return out;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = text.find_first_of(separators);
    parts.push_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts = split(text, separators);
  std::erase(parts, std::string_view());
  return parts;
}

Assignment split_assignment(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) throw InputError("expected KEY=VALUE, got {}", quote(text));
  return {lower(trim(text.substr(0, equals))), trim(text.substr(equals + 1))};
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string one_of(std::vector<std::string> parts) {
  const std::string last = parts.back();
  parts.pop_back();
  return parts.empty() ? last : join(parts, ", ") + " or " + last;
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t length = printable_length(text);
    if (length == 0) out += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    out += text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return out;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 160;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-./:=,+@";
  if (!text.empty() && lower(text).find_first_not_of(kPlain) == std::string::npos) {
    return std::string(text);
  }
  return fmt::format("'{}'", replace_all(text, "'", "'\\''"));
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string typed = lower(word.substr(0, 64));
  return *std::min_element(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
    return edit_distance(typed, a) < edit_distance(typed, b);
  });
}

size_t parse_choice(std::string_view text, const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), lower(trim(text)));
  if (found == names.end()) {
    throw InputError("expected one of {}, got {}", join(names, ", "), quote(text));
  }
  return static_cast<size_t>(found - names.begin());
}

}  // namespace kalaha
