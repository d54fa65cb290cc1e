// Long calls into the library: they release the GIL, and Ctrl-C ends them.
#pragma once

#include <functional>
#include <string>

namespace kalaha::python {

// Both are called with the GIL. They run `work` without it, and meanwhile run Python's signal
// handlers. The first exception from Python stops the work, and is thrown from here as it was.

/// For work on one thread.
void run_here(const std::function<void()>& work);
/// For work with a pool. It runs on other threads, so that this one is always free to serve them.
void run_aside(const std::function<void()>& work);

/// For any thread of such work. Runs `action` with the GIL on the thread that called, since that
/// has the caller's `torch.no_grad` and the like. Throws Interrupted if it fails.
void in_python(const std::function<void()>& action);
/// A `Notify` that gives a Python warning.
void warn(const std::string& message);

}  // namespace kalaha::python
