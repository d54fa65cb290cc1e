// From bytes to UTF-8, by the system's iconv.
#pragma once

#include <string>
#include <string_view>

namespace kalaha {

bool has_utf16_mark(std::string_view bytes);

/// A file is UTF-16 if its byte-order mark says so, and is otherwise taken as it is. Throws
/// InputError for broken UTF-16.
std::string to_utf8(std::string_view bytes);

/// The length of the UTF-8 character that starts `text`, or 0 if it is not a valid one.
size_t character_length(std::string_view text);

}  // namespace kalaha
