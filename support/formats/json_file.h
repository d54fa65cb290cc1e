// The JSON files of runs and sweeps. Each is an object whose first field is its `format_version`.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "support/system/files.h"
#include "support/text/numbers.h"

namespace kalaha {

inline void write_json_file(const Path& file, int version, const nlohmann::ordered_json& fields) {
  nlohmann::ordered_json object = {{"format_version", version}};
  object.update(fields);
  write_atomically(file, {object.dump(2), "\n"});
}

/// What `read` makes of the object. Nothing if the file is missing or damaged. Throws InputError if
/// it has more than `limit` bytes, or a version that is later than `version`.
template <class Read>
auto read_json_file(const Path& file, int version, Read read, uint64_t limit = 1 << 20)
    -> std::optional<decltype(read(nlohmann::json()))> {
  if (!path_exists(file)) return std::nullopt;
  try {
    const auto object = nlohmann::json::parse(read_file(file, limit));
    const nlohmann::json& stored = object.at("format_version");
    if (stored > version)  // Any text counts as later than a number.
      throw InputError("{} has a later format, and needs a newer kalaha", show(file));
    if (!stored.is_number()) return std::nullopt;
    return in_context(show(file), [&] { return read(object); });
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace kalaha
