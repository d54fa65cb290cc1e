// status.json, in which a run says how it stands. docs/formats.md describes it.
#pragma once

#include <optional>

#include "support/system/files.h"

namespace kalaha {

constexpr std::string_view kStatusFileName = "status.json";

struct RunStatus {
  enum State : uint8_t {
    kQueued,   ///< A sweep is about to start it.
    kRunning,  ///< Or it was killed.
    kStopped,
    kFinished,
    kDiverged,
    kFailed
  };

  State state;
  std::string cause = {};  ///< Of the last two.
};

void write_status(const Path& run, const RunStatus& status);
/// As diverged or failed. It never throws, since the failure may be that nothing can be written.
void record_failure(const Path& run, const std::exception& error);
/// The same for a run that could not begin, but only if it was queued. A slip in a user's command
/// is no news of the run.
void record_refusal(const Path& run, const std::exception& error);

/// Nothing if the run has no whole record. Throws InputError if a later release wrote it.
std::optional<RunStatus> read_status(const Path& run);

}  // namespace kalaha
