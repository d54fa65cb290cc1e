// The lines of metrics.jsonl. docs/training-runs.md gives each name and unit.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "training/run_state.h"

namespace kalaha {

struct Metrics {
  enum Kind : uint8_t { kTraining, kEvaluation };  ///< An evaluation has the figures of both.

  std::vector<std::pair<std::string, double>> values;
  Kind kind = kTraining;

  void add(std::string name, double value) { values.emplace_back(std::move(name), value); }
  /// Adds it, or replaces it.
  void set(const std::string& name, double value);
  std::optional<double> find(std::string_view name) const;
};

/// How self-play and learning went since the last line.
Metrics training_metrics(const RunState& state, const Learner& learner);

nlohmann::ordered_json to_json(const Metrics& metrics);
/// That object and a line end.
std::string to_json_line(const Metrics& metrics);
/// Skips a last line that is cut short. Throws InputError, naming `file_name`, for other bad lines.
std::vector<Metrics> parse_metrics(std::string_view text, const std::string& file_name);

}  // namespace kalaha
