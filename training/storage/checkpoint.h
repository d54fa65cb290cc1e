// A run's state on disk: a folder with a plain model file, and a file with all the rest.
#pragma once

#include "support/system/files.h"
#include "training/run_state.h"

namespace kalaha {

constexpr std::string_view kStateFileName = "state.safetensors";

/// The state file's bytes, in which form a state also travels between ranks.
std::string pack_state(const RunState& state);
RunState unpack_state(std::string_view bytes, Model model);

void write_checkpoint(const Path& folder, const RunState& state);

/// Throws InputError if either file is damaged, and NewerFormat if a later release wrote it.
RunState read_checkpoint(const Path& folder);

}  // namespace kalaha
