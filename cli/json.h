// `--json` output.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/console.h"

namespace kalaha {

using Json = nlohmann::ordered_json;

/// Null if missing. A whole number has no fraction, and others have no more digits than they earn.
inline Json json_number(std::optional<double> value) {
  if (!value) return nullptr;
  if (*value == std::floor(*value)) return static_cast<int64_t>(*value);
  return std::round(*value * 1e9) / 1e9;
}

inline void print_json(const Json& object) {
  print_line(object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace kalaha
