#include "support/text/numbers.h"

#include <charconv>
#include <cmath>
#include <locale>
#include <map>
#include <optional>
#include <sstream>

namespace kalaha {
namespace {

using Units = std::map<std::string, double>;

std::string without_underscores(std::string_view text) {
  std::string plain(trim(text));
  if (plain.starts_with('+')) plain.erase(0, 1);
  if (!plain.starts_with('_')) std::erase(plain, '_');
  return plain;
}

std::optional<double> to_real(std::string_view text) {
  const std::string plain = without_underscores(text);
  if (plain.empty() || plain.find_first_not_of("0123456789.eE+-") != std::string::npos) return {};
  std::istringstream stream(plain);
  stream.imbue(std::locale::classic());  // A host program may have chosen a decimal comma.
  double value = 0;
  if (!(stream >> value) || !stream.eof() || !std::isfinite(value)) return {};
  return value;
}

std::optional<int64_t> to_integer(std::string_view text) {
  const std::string plain = without_underscores(text);
  int64_t value = 0;
  const auto result = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (result.ec == std::errc() && result.ptr == plain.data() + plain.size()) return value;
  // "10.000" is ten to some writers and ten thousand to others.
  if (plain.size() > 4 && plain.ends_with(".000")) return {};
  const std::optional<double> real = to_real(text);
  if (!real || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return {};
  return static_cast<int64_t>(*real);
}

/// The sum of terms such as "1h" and "30 min".
std::optional<double> to_quantity(std::string_view text, const Units& units, double bare_unit) {
  if (const std::optional<double> bare = to_real(text)) return *bare * bare_unit;
  std::string plain = lower(text);
  std::erase(plain, ' ');
  double sum = 0;
  for (size_t at = 0; at < plain.size();) {
    const size_t unit_at = std::min(plain.find_first_not_of("0123456789._e+-", at), plain.size());
    const size_t end = std::min(plain.find_first_of("0123456789", unit_at), plain.size());
    const std::optional<double> number = to_real(plain.substr(at, unit_at - at));
    const auto unit = units.find(plain.substr(unit_at, end - unit_at));
    if (!number || unit == units.end()) return {};
    sum += *number * unit->second;
    at = end;
  }
  return sum;
}

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  const bool comma = text.find(',') != std::string_view::npos;
  throw InputError("expected {}, got {}{}", expected, quote(text),
                   comma ? " (a comma is not part of a number: write 0.001 or 1_000)" : "");
}

}  // namespace

int64_t parse_integer(std::string_view text, int64_t low, int64_t high) {
  const std::optional<int64_t> value = to_integer(text);
  if (!value || *value < low || *value > high) {
    refuse(text, fmt::format("an integer from {} to {}", low, high));
  }
  return *value;
}

int parse_int(std::string_view text, int low, int high) {
  return static_cast<int>(parse_integer(text, low, high));
}

double parse_real(std::string_view text, double low, double high) {
  const std::optional<double> value = to_real(text);
  if (!value || *value < low || *value > high) {
    refuse(text, fmt::format("a finite number from {} to {}", low, high));
  }
  return *value;
}

double parse_duration(std::string_view text) {
  static const Units units = {{"us", 1e-6},    {"ms", 1e-3},   {"s", 1},       {"sec", 1},
                              {"second", 1},   {"seconds", 1}, {"m", 60},      {"min", 60},
                              {"minutes", 60}, {"minute", 60}, {"h", 3600},    {"hour", 3600},
                              {"hours", 3600}, {"d", 86400},   {"day", 86400}, {"days", 86400}};
  const std::optional<double> seconds = to_quantity(text, units, 1);
  if (!seconds || *seconds <= 0 || *seconds > 1e9) {
    refuse(text, "a time above zero, such as 10ms, 90s, 10m or 2h");
  }
  return *seconds;
}

double parse_time_limit(std::string_view text) { return text == "none" ? 0 : parse_duration(text); }

uint64_t parse_size(std::string_view text) {
  static const Units units = {{"k", 0x1p10}, {"kb", 0x1p10}, {"kib", 0x1p10},
                              {"m", 0x1p20}, {"mb", 0x1p20}, {"mib", 0x1p20},
                              {"g", 0x1p30}, {"gb", 0x1p30}, {"gib", 0x1p30}};
  const std::optional<double> bytes = to_quantity(text, units, 0x1p20);
  if (!bytes || *bytes < 0x1p20 || *bytes > 0x1p50) {
    refuse(text, "a size of at least 1MB, such as 512MB or 2GB");
  }
  return static_cast<uint64_t>(*bytes);
}

std::string with_commas(int64_t number) {
  std::string text = std::to_string(number);
  const size_t sign = number < 0 ? 1 : 0;
  for (size_t end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string abbreviate(double number) {
  for (const char* suffix : {"", "k", "M", "G"}) {
    if (std::abs(number) < 999.5) return fmt::format("{:.3g}{}", number, suffix);
    number /= 1000;
  }
  return fmt::format("{:.3g}T", number);
}

std::string format_duration(double seconds) {
  if (seconds < 0.9995e-3) return fmt::format("{:.3g} us", seconds * 1e6);
  if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1e3);
  if (seconds < 100) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string format_size(uint64_t bytes) {
  const double megabytes = static_cast<double>(bytes) / 0x1p20;
  if (megabytes < 1) return fmt::format("{:.0f} KB", megabytes * 1024);
  if (megabytes < 1024) return fmt::format("{:.0f} MB", megabytes);
  return fmt::format("{:.1f} GB", megabytes / 1024);
}

}  // namespace kalaha
