// How long a sweep's runs will take, from their limits and from the pace so far.
#pragma once

#include <optional>

#include "experiments/sweeps/sweep_plan.h"

namespace kalaha {

class Forecast {
 public:
  explicit Forecast(const SweepPlan& plan) : plan_(plan), paces_(plan.rows.size()) {}

  /// A run of `row` has played `games` more, in `seconds`.
  void observe(size_t row, double games, double seconds) {
    for (Pace* pace : {&paces_[row], &all_}) *pace = {pace->games + games, pace->seconds + seconds};
  }

  /// For a run of `row` that has played `games` in `seconds`. A row that has not run yet is taken
  /// to be as fast as the others. Nothing is known before the first games.
  std::optional<double> seconds_left(size_t row, double games, double seconds) const {
    const Limits& limits = plan_.rows[row].config.stop;
    const Pace& pace = paces_[row].games > 0 ? paces_[row] : all_;
    double left = limits.seconds > 0 ? limits.seconds - seconds : HUGE_VAL;
    if (limits.games > 0 && pace.games > 0)
      left = std::min(left, (double(limits.games) - games) * pace.seconds / pace.games);
    return left < HUGE_VAL ? std::optional(std::max(left, 0.0)) : std::nullopt;
  }

 private:
  struct Pace {
    double games = 0;
    double seconds = 0;
  };

  const SweepPlan& plan_;
  std::vector<Pace> paces_;
  Pace all_;
};

}  // namespace kalaha
