// The replay's samples as a table, to see what the network is told to learn.
#pragma once

#include "training/run_state.h"

namespace kalaha {

/// That of a checkpoint, or of a run's newest. Throws InputError if there is none.
RunState state_to_look_at(const Path& source);

/// As CSV, oldest first. Returns how many there were.
int64_t write_samples(const RunState& state, const Path& path);

}  // namespace kalaha
