// The process-wide request to stop, which long work polls.
#pragma once

#include <atomic>

#include "support/error.h"

namespace kalaha {

/// Lock-free, so a signal handler may set it.
inline std::atomic<bool> stop_requested{false};

/// Set where several processes must stop at the same point, and so ask for themselves.
inline std::atomic<bool> stops_are_deferred{false};

inline void throw_if_interrupted() {
  if (stop_requested.load(std::memory_order_relaxed) && !stops_are_deferred) throw Interrupted();
}

}  // namespace kalaha
