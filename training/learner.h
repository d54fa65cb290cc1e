// The learner as the rest of training sees it, without LibTorch.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/network.h"
#include "support/thread_pool.h"
#include "training/cluster/cluster.h"
#include "training/config.h"
#include "training/replay.h"

namespace kalaha {

/// All that learning changes. The moments are laid out like the weights.
struct LearnerState {
  Model model;
  std::vector<float> first_moment;
  std::vector<float> second_moment;
  int64_t steps = 0;
};

/// The state before the first step.
inline LearnerState start_learning(Model model) {
  const std::vector<float> zeros(model.weights.size());
  return {std::move(model), zeros, zeros};
}

/// Sums over steps.
struct Losses {
  double policy = 0;   ///< Cross-entropy, in nats.
  double value = 0;    ///< Squared error, in stones squared.
  double entropy = 0;  ///< Of the network's policy, in nats.

  Losses& operator+=(const Losses& other) {
    policy += other.policy;
    value += other.value;
    entropy += other.entropy;
    return *this;
  }
};

constexpr std::string_view kNotFinite = "the loss became NaN or infinite";

/// Throws RunError, which starts with those words, if learning has diverged.
inline void check_finite(const LearnerState& learned, const Losses& losses) {
  const auto is_finite = [](float weight) { return std::isfinite(weight); };
  if (!std::isfinite(losses.policy + losses.value) ||
      !std::all_of(learned.model.weights.begin(), learned.model.weights.end(), is_finite)) {
    throw RunError("{} by step {}; try a lower learner.learning_rate", kNotFinite, learned.steps);
  }
}

/// Keeps nothing between calls, so a checkpoint of the state is all that a resume needs.
class Learner {
 public:
  virtual ~Learner() = default;

  /// Takes one step for each of `rates`, on batches that the step number decides.
  /// Each rank draws its share of a batch from its own replay, and the losses are that share's.
  /// It runs as task 0 of `pool`, whose other threads may help.
  virtual Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
                       ThreadPool& pool) = 0;

  /// The forward pass as it is trained, on the learner's device.
  virtual std::shared_ptr<const Network> evaluator(const Model& model) const = 0;

  virtual std::string device() const = 0;
  bool is_on_gpu() const { return device().starts_with("cuda"); }
};

/// Throws InputError if the config's device is not there.
using MakeLearner = std::unique_ptr<Learner> (*)(const Config& config, Cluster& cluster);

/// Defined only in the target that links LibTorch.
std::unique_ptr<Learner> make_torch_learner(const Config& config, Cluster& cluster);
/// The same with the operations that a GPU runs, on whatever device there is. For tests.
std::unique_ptr<Learner> make_unfused_learner(const Config& config, Cluster& cluster);

}  // namespace kalaha
