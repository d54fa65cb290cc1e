#include "support/text/encoding.h"

#include <iconv.h>

#include "support/error.h"
#include "support/system/files.h"

namespace kalaha {
namespace {

/// Converts as much of `bytes` as is valid and fits in `room`, and leaves them at the rest.
std::string convert(std::string_view& bytes, const char* from, const char* to, size_t room) {
  std::string converted(room, '\0');
  iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    const std::string reason = system_reason();
    throw RunError("cannot convert text from {} to {}: {}", from, to, reason);
  }
  char* input = const_cast<char*>(bytes.data());
  char* output = converted.data();
  size_t left = bytes.size();
  iconv(converter, &input, &left, &output, &room);
  iconv_close(converter);
  bytes.remove_prefix(bytes.size() - left);
  converted.resize(converted.size() - room);
  return converted;
}

}  // namespace

bool has_utf16_mark(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string to_utf8(std::string_view bytes) {
  if (!has_utf16_mark(bytes)) return std::string(bytes);
  std::string text = convert(bytes, "UTF-16", "UTF-8", 2 * bytes.size());
  if (!bytes.empty()) throw InputError("it is marked as UTF-16, but is damaged or cut short");
  return text;
}

Character first_character(std::string_view text) {
  std::string_view rest = text;
  const auto codes = items_of<char32_t>(convert(rest, "UTF-8", "UTF-32LE", sizeof(char32_t)));
  return {codes.empty() ? 0 : codes[0], text.size() - rest.size()};
}

}  // namespace kalaha
