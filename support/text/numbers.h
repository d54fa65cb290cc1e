// Numbers, times and sizes, read as people write them and shown as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/text/text.h"

namespace kalaha {

// Each parser throws an InputError that states the expected type and range.

/// Decimal only, so `010` is ten. `1e6` and `1_000_000` are accepted.
int64_t parse_integer(std::string_view text, int64_t low, int64_t high);
int parse_int(std::string_view text, int low, int high);
/// Infinity and NaN are refused too.
double parse_real(std::string_view text, double low, double high);
/// Seconds, from `10ms`, `90s`, `10m`, `1h30m` or `2d`. A bare number is seconds.
double parse_duration(std::string_view text);
/// The same, or 0 for `none`.
double parse_time_limit(std::string_view text);
/// Bytes, from `512MB` or `2GB` (powers of 1024). A bare number is MB.
uint64_t parse_size(std::string_view text);

/// `1,234,567`.
std::string with_commas(int64_t number);
/// `1 game`, `2,000 games`.
std::string counted(int64_t count, std::string_view noun);
/// `1.23M`.
std::string abbreviate(double number);
/// `45 ms`, `12.3 s`, `4m05s`.
std::string format_duration(double seconds);
/// `215 MB`.
std::string format_size(uint64_t bytes);

/// Runs `parse`, and puts `context` in front of any complaint that it has.
template <class Parse>
auto in_context(std::string_view context, const Parse& parse) {
  try {
    return parse();
  } catch (InputError& error) {
    // Each line is a cause of its own. It is changed in place, so that it keeps its type.
    error = InputError("{}: {}", context,
                       replace_all(error.what(), "\n", fmt::format("\n{}: ", context)));
    throw;
  }
}

}  // namespace kalaha
