// The process-wide request to stop, which long work polls.
#pragma once

#include <atomic>

#include "support/error.h"

namespace kalaha {

/// Lock-free, so a signal handler may set it.
inline std::atomic<bool> stop_requested{false};

inline void throw_if_interrupted() {
  if (stop_requested.load(std::memory_order_relaxed)) throw Interrupted();
}

}  // namespace kalaha
