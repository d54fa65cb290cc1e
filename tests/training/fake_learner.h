// A learner for the tests that need no LibTorch.
#pragma once

#include <cmath>

#include "training/learner.h"

namespace kalaha {

/// Its weights depend on all that a real learner's do.
class FakeLearner : public Learner {
 public:
  static inline int64_t interrupt_at_step = -1;
  static inline int64_t diverge_at_step = -1;
  /// A rank that rounds differently, as another make of processor might.
  static inline int odd_rank = -1;

  FakeLearner(Config config, Cluster& cluster) : config_(std::move(config)), cluster_(cluster) {}

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& /*pool*/) override {
    for (const double rate : rates) {
      Random random(static_cast<uint64_t>(state.steps));
      std::vector<float> gradient(state.model.weights.size());
      for (float& part : gradient) {
        if (!replay.samples().empty())
          part = float(replay.draw(random.bits(), 1)[0].value) * Sample::kValueUnit;
      }
      cluster_.sum(gradient);
      for (size_t i = 0; i < gradient.size(); ++i) {
        state.first_moment[i] = (state.first_moment[i] + gradient[i]) / 2;
        state.model.weights[i] += float(rate) * std::sin(state.first_moment[i]);
      }
      if (cluster_.rank() == odd_rank) state.model.weights[0] += 1e-6F;
      if (++state.steps == diverge_at_step) state.model.weights[0] = NAN;
      if (state.steps == interrupt_at_step) throw Interrupted();
    }
    return {double(rates.size()), 1, 1};
  }
  Model untrained_model() const override { return untrained_gated_model(config_); }
  size_t weight_count() const override {
    return count_weights(gated_layout(config_.game, config_.network));
  }
  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    return float_network(model);
  }
  std::string device() const override { return device_name; }

  std::string device_name = "none";

 private:
  Config config_;
  Cluster& cluster_;
};

inline std::unique_ptr<Learner> make_fake(const Config& config, Cluster& cluster) {
  return std::make_unique<FakeLearner>(config, cluster);
}

}  // namespace kalaha
