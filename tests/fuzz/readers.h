// The readers of users' files, as fuzz targets. Each must accept its input or throw InputError, and
// what it accepts must be usable and survive being written and read again.
#pragma once

#include <string>
#include <vector>

namespace kalaha {

struct FuzzedReader {
  std::string name;
  /// Returns whether the input was accepted. Throws std::logic_error if a property fails.
  bool (*read)(const std::string& bytes);
  std::vector<std::string> seeds;
};

/// All of them.
std::vector<FuzzedReader> fuzzed_readers();
/// Those of what the program itself has stored.
std::vector<FuzzedReader> fuzzed_stores();

/// That of a sweep whose file has these bytes.
struct SweepPlan stored_plan(const std::string& bytes);

}  // namespace kalaha
