// A run's clock: its seconds over all resumes, and its deadlines.
#pragma once

#include "support/stop.h"
#include "support/stopwatch.h"
#include "training/config.h"

namespace kalaha {

class RunClock {
 public:
  RunClock(const Config& config, double seconds_before)
      : limit_(config.stop.seconds),
        checkpoint_seconds_(config.checkpoint_seconds),
        seconds_before_(seconds_before) {}

  double seconds() const { return seconds_before_ + since_start_.seconds(); }

  /// Does `work` without counting its time, also if it is stopped.
  void stand_still_for(const std::function<void()>& work) {
    const Stopwatch pause;
    const Finally discount([&] { seconds_before_ -= pause.seconds(); });
    work();
  }

  // Never, without `stop.time`.
  Deadline end_of_rounds() const { return past_the_limit(kRoundGrace); }
  Deadline end_of_closing() const { return past_the_limit(kClosingGrace); }

  /// For an evaluation on the way, so that even a slow one leaves most of the time to learning.
  Deadline end_of_evaluation() const {
    return Deadline(limit_ > 0 ? std::max(1.0, limit_ / 20) : 0);
  }

  /// How much sooner learning must end, for a closing evaluation of this length to be done on time.
  double kept_back_for(double closing_seconds) const {
    return std::clamp(closing_seconds - kClosingGrace, 0.0, limit_ / 10);
  }

  bool checkpoint_is_due() const { return since_checkpoint_.seconds() >= checkpoint_seconds_; }
  void restart_checkpoint_timer() { since_checkpoint_.restart(); }

 private:
  /// Seconds by which the last round may pass `stop.time`, and after it the closing evaluation.
  static constexpr double kRoundGrace = 0.25;
  static constexpr double kClosingGrace = 1;

  /// `grace` seconds after the limit, or after now if that is later.
  Deadline past_the_limit(double grace) const {
    return Deadline(limit_ > 0 ? std::max(0.0, limit_ - seconds()) + grace : 0);
  }

  double limit_;
  double checkpoint_seconds_;
  double seconds_before_;
  Stopwatch since_start_;
  Stopwatch since_checkpoint_;
};

}  // namespace kalaha
