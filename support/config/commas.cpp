#include "support/config/commas.h"

#include "support/text/text.h"

namespace kalaha {

static bool starts_with_key(std::string_view piece) {
  const size_t end = lower(piece).find_first_not_of("abcdefghijklmnopqrstuvwxyz_ ");
  return end != std::string::npos && piece[end] == '=' && words(piece.substr(0, end)).size() == 1;
}

bool is_further_setting(std::string_view item, std::string_view piece) {
  if (!starts_with_key(piece) || item.find_first_of(":=") == std::string_view::npos) return false;
  for (const std::string_view setting : words(item, ":,")) {
    if (starts_with_key(setting) && split_assignment(setting).key == split_assignment(piece).key)
      return false;
  }
  return true;
}

std::vector<std::string_view> split_settings(std::string_view item) {
  std::vector<std::string_view> settings;
  for (const std::string_view piece : words(item, ",")) {
    if (settings.empty() || starts_with_key(piece)) {
      settings.push_back(piece);
    } else {
      settings.back() = {settings.back().begin(), piece.end()};
    }
  }
  return settings;
}

}  // namespace kalaha
