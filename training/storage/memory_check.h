// Estimates what a run needs before it starts.
#pragma once

#include "training/config.h"

namespace kalaha {

/// Throws InputError if the run would need more than `available` bytes.
void check_memory(const Config& config, uint64_t available);

}  // namespace kalaha
