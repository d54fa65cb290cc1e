// The learner as the rest of training sees it, without LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/libtorch.h"
#include "support/text/text.h"
#include "support/thread_pool.h"
#include "training/cluster/cluster.h"
#include "training/config.h"
#include "training/replay.h"
#include "training/streams.h"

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

/// Each step adds the means of its batch.
struct Losses {
  double policy = 0;   ///< Cross-entropy, in nats.
  double value = 0;    ///< Squared error, in stones squared.
  double entropy = 0;  ///< Of the network's policy, in nats.
  double own = 0;      ///< A user's loss, if the run has one.

  Losses& operator+=(const Losses& other) {
    policy += other.policy;
    value += other.value;
    entropy += other.entropy;
    own += other.own;
    return *this;
  }
};

/// The loss or the weights have become NaN or infinite.
class Diverged : public RunError {
 public:
  using RunError::RunError;
};

inline void check_finite(const LearnerState& learned, const Losses& losses) {
  const auto is_finite = [](float weight) { return std::isfinite(weight); };
  if (!std::isfinite(losses.policy + losses.value + losses.own) ||
      !std::all_of(learned.model.weights.begin(), learned.model.weights.end(), is_finite)) {
    throw Diverged(
        "the loss became NaN or infinite by step {}; {}try a lower learner.learning_rate",
        learned.steps, losses.own != 0 ? "check your loss, or " : "");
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

  /// With the random weights that the config's seed gives.
  virtual Model untrained_model() const = 0;
  virtual size_t weight_count() const = 0;

  /// The forward pass as it is trained, on the learner's device.
  virtual std::shared_ptr<const Network> evaluator(const Model& model) const = 0;
  /// As it is evaluated. Throws InputError if this learner cannot run the model.
  virtual std::shared_ptr<const Network> player(const Model& model) const {
    return network_of(model);
  }

  virtual std::string device() const = 0;
  /// Such a learner is slower, so its time does not compare with that of another.
  virtual bool is_in_python() const { return false; }
  bool is_on_gpu() const { return device().starts_with("cuda"); }
};

/// Throws InputError if the config's device is not there.
using MakeLearner = std::function<std::unique_ptr<Learner>(const Config& config, Cluster& cluster)>;

/// For a learner that has only the usual loss. Throws InputError if `config` names another.
inline void refuse_own_loss(const Config& config) {
  if (config.learner.loss.empty()) return;
  throw InputError(
      "this needs the loss {}, which a run does not store. In Python, kalaha.train(..., loss=...) "
      "trains with it; learner.loss=usual goes on without it",
      quote(config.learner.loss));
}

/// Its weights come from our own random numbers, and so are the same with any LibTorch.
inline Model untrained_gated_model(const Config& config) {
  return initial_model(config.game, config.network,
                       Random(uint64_t(config.seed), {kWeightsStream}));
}

/// How many samples this rank draws for a step. It has none until its first game has ended.
inline int share_of_batch(const LearnerConfig& config, const Replay& replay,
                          const Cluster& cluster) {
  return replay.samples().empty()
             ? 0
             : int(share_of(config.batch_size, cluster.rank(), cluster.ranks()));
}

}  // namespace kalaha
