// A limit in time, and how work that overruns it ends.
#pragma once

#include <algorithm>
#include <limits>

#include "support/stopwatch.h"

namespace kalaha {

/// Unwinds the work to whoever set the deadline, which keeps what was finished.
struct OutOfTime {};

class Deadline {
 public:
  /// `seconds` from now; with 0, never.
  explicit Deadline(double seconds = 0)
      : seconds_(seconds > 0 ? seconds : std::numeric_limits<double>::infinity()) {}

  double seconds_left() const { return std::max(0.0, seconds_ - clock_.seconds()); }
  bool has_passed() const { return seconds_left() == 0; }
  void throw_if_passed() const {
    if (has_passed()) throw OutOfTime();
  }

 private:
  Stopwatch clock_;
  double seconds_;
};

}  // namespace kalaha
