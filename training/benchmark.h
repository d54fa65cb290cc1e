// The speed of each stage of training, on one thread, in items a second.
#pragma once

#include "training/round.h"

namespace kalaha {

/// Each stage runs the code that training runs, for about `seconds`.
class Benchmark {
 public:
  /// With no learner, only the 8-bit network can play.
  Benchmark(Config config, Model model, double seconds, const MakeLearner& make_learner);

  /// Random legal moves, choosing them included.
  double batch_environment() const;
  double scalar_environment() const;
  /// Network evaluations in self-play's batch size, with no cache.
  double evaluations(const Network& network) const;
  struct SelfPlayRates {
    double simulations;  ///< All that is around the search included.
    double evaluations;  ///< Those of them that went to the network.
  };
  SelfPlayRates self_play(const std::string& search) const;
  std::optional<double> training_samples() const;

 private:
  /// Repeats `work`, which returns how many items it did.
  template <class Work>
  double rate_of(Work work) const;
  std::vector<Position> random_positions(int count) const;
  std::vector<Shard> shards() const;

  Config config_;
  Model model_;
  double seconds_;
  std::unique_ptr<Learner> learner_;
};

}  // namespace kalaha
