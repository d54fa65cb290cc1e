// How long work ends early, for a signal or for a limit in time, and keeps what it has finished.
//
// Every loop that can take long calls `throw_if_stopped`. Whoever has a limit wraps the work in
// `within`, which then holds for all that the work calls, on a pool's threads too.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "support/error.h"

namespace kalaha {

/// Set by the signals that ask the program to stop. Lock-free, so their handler may set it.
inline std::atomic<bool> stop_requested{false};

class Deadline {
 public:
  /// One that never passes.
  constexpr Deadline() = default;
  /// `seconds` from now; with 0, never.
  explicit Deadline(double seconds) {
    const std::chrono::duration<double> wait(std::min(seconds, 1e9));
    if (seconds > 0) moment_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(wait);
  }

  bool has_passed() const { return moment_ != kNever && Clock::now() >= moment_; }
  double seconds_left() const {
    return std::max(0.0, std::chrono::duration<double>(moment_ - Clock::now()).count());
  }
  bool operator<(const Deadline& other) const { return moment_ < other.moment_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::time_point kNever = Clock::time_point::max();
  Clock::time_point moment_ = kNever;
};

/// Calls `action` as it goes out of scope, so also after a stop or a failure.
template <class Action>
class Finally {
 public:
  explicit Finally(Action action) : action_(std::move(action)) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { action_(); }

 private:
  Action action_;
};

/// Gives this thread a value for as long as it lives.
template <class Value>
class ThreadScope {
 public:
  explicit ThreadScope(Value value) : outer_(std::exchange(innermost, value)) {}
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope() { innermost = outer_; }

  static Value current() { return innermost; }

 private:
  static inline thread_local Value innermost = {};
  Value outer_;
};

using DeadlineScope = ThreadScope<Deadline>;

/// For a host with signals of its own, such as Python: it stops one call, not the whole process.
class Supervisor {
 public:
  virtual ~Supervisor() = default;
  /// Asked often, by every thread of the work.
  virtual bool wants_stop() = 0;
};

using SupervisorScope = ThreadScope<Supervisor*>;

inline void throw_if_stopped() {
  if (stop_requested.load(std::memory_order_relaxed)) throw Interrupted();
  if (Supervisor* host = SupervisorScope::current(); host != nullptr && host->wants_stop())
    throw Interrupted();
  if (DeadlineScope::current().has_passed()) throw Interrupted(Interrupted::kTime);
}

/// Returns false if `deadline` cut `work` short. A signal, or a caller's deadline, is thrown on.
template <class Work>
bool within(Deadline deadline, Work work) {
  const Deadline outer = DeadlineScope::current();
  try {
    const DeadlineScope scope(std::min(deadline, outer));
    work();
    return true;
  } catch (const Interrupted& stop) {
    if (stop.cause() != Interrupted::kTime || outer.has_passed()) throw;
    return false;
  }
}

/// An Interrupted that brings along the part of a result that was finished.
template <class Result>
struct Unfinished : Interrupted {
  Unfinished(Cause why, Result finished) : Interrupted(why), done(std::move(finished)) {}
  Result done;
};

/// Runs `work`, and returns `result()`. If the work is stopped, throws that as Unfinished.
template <class Work, class MakeResult>
auto keeping(Work work, MakeResult result) {
  try {
    work();
  } catch (const Interrupted& stop) {
    throw Unfinished<decltype(result())>(stop.cause(), result());
  }
  return result();
}

/// Assigns `work()` to `result`. If the work is stopped, assigns what it kept, and throws on.
template <class Result, class Work>
void keep_in(Result& result, Work work) {
  try {
    result = work();
  } catch (Unfinished<Result>& stop) {
    result = std::move(stop.done);
    throw Interrupted(stop.cause());
  }
}

/// The result of `work`, or what it kept of one when `deadline` cut it short.
template <class Work>
auto kept_within(Deadline deadline, Work work) {
  decltype(work()) result = {};
  return keeping([&] { within(deadline, [&] { keep_in(result, work); }); },
                 [&] { return std::move(result); });
}

}  // namespace kalaha
