#include "training/storage/status.h"

#include <nlohmann/json.hpp>

#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/learner.h"

namespace kalaha {

constexpr int kStatusFormat = 1;
constexpr std::array kStateNames = {"queued",   "running",  "stopped",
                                    "finished", "diverged", "failed"};

void write_status(const Path& run, const RunStatus& status) {
  const nlohmann::ordered_json json = {{"format_version", kStatusFormat},
                                       {"state", kStateNames[status.state]},
                                       {"cause", printable(status.cause)}};
  write_atomically(run / kStatusFileName, {json.dump(2), "\n"});
}

void record_failure(const Path& run, const std::exception& error) {
  const bool diverged = dynamic_cast<const Diverged*>(&error) != nullptr;
  try {
    write_status(run, {diverged ? RunStatus::kDiverged : RunStatus::kFailed,
                       replace_all(error.what(), "\n", "; ")});
  } catch (const RunError&) {
    return;
  }
}

void record_refusal(const Path& run, const std::exception& error) {
  try {
    const std::optional<RunStatus> status = read_status(run);
    if (status && status->state == RunStatus::kQueued) record_failure(run, error);
  } catch (const InputError&) {
    return;
  }
}

std::optional<RunStatus> read_status(const Path& run) {
  const Path file = run / kStatusFileName;
  if (!path_exists(file)) return std::nullopt;
  const std::string text = read_file(file, 1 << 20);
  return in_context(show(file), [&] { return parse_status(text); });
}

std::optional<RunStatus> parse_status(std::string_view text) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format_version").get<double>() > kStatusFormat)
      throw InputError("it has a later format, and needs a newer kalaha");
    const auto* const state = std::ranges::find(kStateNames, json.at("state").get<std::string>());
    if (state == kStateNames.end()) return std::nullopt;
    return RunStatus{RunStatus::State(state - kStateNames.begin()),
                     printable(json.at("cause").get<std::string>())};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace kalaha
