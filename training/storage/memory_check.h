// Estimates what a run needs before it starts.
#pragma once

#include "training/config.h"

namespace kalaha {

/// In bytes. `in_libtorch` is whether self-play runs there.
uint64_t memory_needed(const Config& config, bool in_libtorch);
/// Throws InputError if that is more than `available`.
void check_memory(const Config& config, bool in_libtorch, uint64_t available);

}  // namespace kalaha
