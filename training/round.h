// One round of training: a fixed amount of self-play and of learning, side by side.
#pragma once

#include <vector>

#include "support/thread_pool.h"
#include "training/run_state.h"

namespace kalaha {

/// Self-play uses the weights, and the learner the replay, as they were when the round began. So
/// neither waits for the other, and the order in which threads finish changes nothing.
class RoundRunner {
 public:
  RoundRunner(Learner& learner, Cluster& cluster, int threads);

  /// If it throws, for an interrupt or a loss that is not finite, `state` is as it was.
  void run(RunState& state);

  ThreadPool& pool() { return pool_; }

 private:
  void conclude(const std::vector<FinishedGame>& finished, const Losses& losses, RunState& state);

  Learner& learner_;
  Cluster& cluster_;
  ThreadPool pool_;
  std::vector<GumbelSearch> searches_;
  // The round works on these copies, and swaps them in when it is whole.
  LearnerState learned_;
  std::vector<GameInFlight> games_;
};

}  // namespace kalaha
