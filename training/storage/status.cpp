#include "training/storage/status.h"

#include "support/formats/json_file.h"
#include "support/text/text.h"
#include "training/learner.h"

namespace kalaha {

constexpr int kStatusFormat = 1;
constexpr std::array kStateNames = {"queued",   "running",  "stopped",
                                    "finished", "diverged", "failed"};

void write_status(const Path& run, const RunStatus& status) {
  write_json_file(run / kStatusFileName, kStatusFormat,
                  {{"state", kStateNames[status.state]}, {"cause", printable(status.cause)}});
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
  const auto read = [](const nlohmann::json& json) {
    const auto* const state = std::ranges::find(kStateNames, json.at("state").get<std::string>());
    return RunStatus{RunStatus::State(state - kStateNames.begin()),
                     printable(json.at("cause").get<std::string>())};
  };
  const std::optional<RunStatus> status =
      read_json_file(run / kStatusFileName, kStatusFormat, read);
  return status && status->state < kStateNames.size() ? status : std::nullopt;
}

}  // namespace kalaha
