// Learning, for any network: draw a batch, forward, loss, backward, step.
#include <torch/utils.h>

#include "training/streams.h"
#include "training/torch/backend.h"
#include "training/torch/device.h"
#include "training/torch/evaluator.h"
#include "training/torch/loss.h"
#include "training/torch/optimizer.h"
#include "training/torch/weights.h"

namespace kalaha {
namespace {

class PlainLearner : public Learner {
 public:
  PlainLearner(const Config& config, Cluster& cluster)
      : config_(config),
        cluster_(cluster),
        device_(choose_device(config, cluster)),
        encoder_(config.game, config.network),
        network_(make_module(config.game, config.network)) {
    network_->to(device_);
  }

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& /*pool*/) override {
    load_weights(state.model, *network_);
    Muon optimizer(*network_, state, config_.learner);
    const int size = share_of_batch(config_.learner, replay, cluster_);
    Losses losses;
    for (const double rate : rates) {
      cluster_.begin_step(state.steps);
      // So that a resume repeats any dropout.
      seed_with({kLearnerStream, uint64_t(state.steps), uint64_t(cluster_.rank())});
      optimizer.zero_grad();
      if (size > 0) {
        const Batch batch = batch_of(replay.draw(state.steps * size, size), encoder_, device_);
        const Outputs outputs = network_->forward(batch.inputs);
        const Loss loss = loss_of(outputs, batch, config_.learner);
        loss.total.backward();
        losses += loss.reported;
      }
      sum_gradients(network_->parameters(), cluster_);
      optimizer.set_rate(rate);
      optimizer.step();
      cluster_.end_step();
    }
    optimizer.store_moments();
    save_weights(*network_, state.model);
    return losses;
  }

  Model untrained_model() const override {
    if (config_.network.is_gated()) return untrained_gated_model(config_);
    seed_with({kWeightsStream});
    return model_of(*make_module(config_.game, config_.network), config_.game, config_.network);
  }

  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    return torch_evaluator(model, Batches::kAsGiven, device_);
  }

  size_t weight_count() const override { return count_weights(*network_); }
  std::string device() const override { return device_.str(); }

 private:
  void seed_with(std::initializer_list<uint64_t> stream) const {
    torch::manual_seed(Random(uint64_t(config_.seed), stream).bits());
  }

  Config config_;
  Cluster& cluster_;
  torch::Device device_;
  Encoder encoder_;
  std::shared_ptr<NetworkModule> network_;
};

}  // namespace

std::unique_ptr<Learner> make_plain_learner(const Config& config, Cluster& cluster) {
  return std::make_unique<PlainLearner>(config, cluster);
}

}  // namespace kalaha
