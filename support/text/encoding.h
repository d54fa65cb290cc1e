// From bytes to UTF-8, by the system's iconv.
#pragma once

#include <string>
#include <string_view>

namespace kalaha {

bool has_utf16_mark(std::string_view bytes);

/// A file is UTF-16 if its byte-order mark says so, and is otherwise taken as it is. Throws
/// InputError for broken UTF-16.
std::string to_utf8(std::string_view bytes);

struct Character {
  char32_t code;
  size_t length;  ///< In bytes; 0 if they are not valid UTF-8.
};
Character first_character(std::string_view text);

}  // namespace kalaha
