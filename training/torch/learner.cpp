// Learning in LibTorch: draw a batch, find the gradient of its loss, take a step.
#include "training/learner.h"

#include <ATen/Parallel.h>
#include <torch/autograd.h>

#include "support/stop.h"
#include "training/torch/evaluator.h"
#include "training/torch/loss.h"
#include "training/torch/optimizer.h"

namespace kalaha {
namespace {

/// A batch is split into parts of about this size. Each has a cost of its own, in LibTorch's calls
/// and in a gradient to be added, so they are smaller only to give each thread one.
constexpr int kUsualPart = 1024;
constexpr int kSmallestPart = 256;
/// Ranks must stop at the same step, and it costs a message to agree on that.
constexpr int kStepsBetweenAgreements = 16;

class TorchLearner : public Learner {
 public:
  TorchLearner(const Config& config, Cluster& cluster, bool may_fuse)
      : config_(config.learner),
        cluster_(cluster),
        pits_(config.game.rules.pits()),
        device_(choose_device(config, cluster)),
        network_(config.game, config.network, device_, may_fuse && device_.is_cpu()) {
    at::set_num_threads(1);  // The threads are ours to share out.
  }

  std::string device() const override { return device_.str(); }

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& pool) override {
    const Tensors host = {wrap(state.model.weights), wrap(state.first_moment),
                          wrap(state.second_moment)};
    const Tensors flat = {host[0].to(device_), host[1].to(device_), host[2].to(device_)};
    Losses losses;
    for (const double rate : rates) {
      if (state.steps % kStepsBetweenAgreements == 0) cluster_.together(throw_if_stopped);
      const Tensor gradient = gradient_of_batch(flat[0], replay, state.steps++, pool, losses);
      const Trainable trainable = {flat[0], flat[1], flat[2]};
      if (network_.is_fused()) {
        take_fused_step(trainable, gradient, rate, state.steps, config_, network_, cluster_, pool);
      } else {
        take_step(trainable, gradient, rate, state.steps, config_, network_, cluster_);
      }
      if (cluster_.ranks() > 1) cluster_.count_step();
    }
    for (size_t i = 0; i < host.size() && !device_.is_cpu(); ++i) host[i].copy_(flat[i]);
    return losses;
  }

  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    return torch_evaluator(model, network_);
  }

 private:
  /// The parts are added in a fixed order, so it does not matter which thread took which.
  Tensor gradient_of_batch(const Tensor& flat, const Replay& replay, int64_t step, ThreadPool& pool,
                           Losses& losses) const {
    const int rank = cluster_.rank();
    // A rank whose first game has not ended has nothing to draw from, and adds zeros.
    const int size =
        replay.samples().empty() ? 0 : int(share_of(config_.batch_size, rank, cluster_.ranks()));
    if (size == 0) return summed_over_ranks(torch::zeros_like(flat), cluster_);
    const int parts =
        device_.is_cpu()
            ? std::max({1, size / kUsualPart, std::min(pool.size(), size / kSmallestPart)})
            : 1;
    Tensors gradients(parts);
    std::vector<Losses> part_losses(parts);
    pool.share(parts, [&](int part) {
      if (cluster_.ranks() == 1) throw_if_stopped();
      at::internal::lazy_init_num_threads();
      const int64_t begin = int64_t{size} * part / parts;
      const std::vector<Sample> samples =
          replay.draw(step * size + begin, int(int64_t{size} * (part + 1) / parts - begin));
      gradients[part] = gradient_of_part(flat, samples, part_losses[part]);
    });
    for (int part = 1; part < parts; ++part) gradients[0] += gradients[part];
    for (const Losses& part : part_losses) losses += part;
    return summed_over_ranks(gradients[0], cluster_);
  }

  Tensor gradient_of_part(const Tensor& flat, std::span<const Sample> samples,
                          Losses& losses) const {
    Tensors weights = network_.split(flat);
    for (Tensor& matrix : weights) matrix = matrix.detach().requires_grad_();
    std::vector<Position> positions(samples.size());
    for (size_t i = 0; i < samples.size(); ++i) positions[i] = samples[i].position;
    const Targets targets = targets_of(samples, pits_, device_);
    const Tensors outputs =
        network_.forward(by_name(weights), positions).t().contiguous().split(pits_);
    const Loss loss = loss_of(outputs[0], outputs[1], targets, config_.value_weight);
    const double share = 1.0 / config_.batch_size;

    const Tensor logs = loss.log_policy.detach().clamp_min(-60);
    losses = {share * loss.policy.item<double>(),
              share * kValueScale * kValueScale * loss.value.item<double>(),
              -share * (logs.exp() * logs).sum().item<double>()};
    Tensors gradients = torch::autograd::grad({loss.total * share}, weights);
    for (Tensor& gradient : gradients) gradient = gradient.reshape(-1);
    return torch::cat(gradients);
  }

  LearnerConfig config_;
  Cluster& cluster_;
  int pits_;
  torch::Device device_;
  TorchNetwork network_;
};

}  // namespace

std::unique_ptr<Learner> make_torch_learner(const Config& config, Cluster& cluster) {
  return std::make_unique<TorchLearner>(config, cluster, true);
}

std::unique_ptr<Learner> make_unfused_learner(const Config& config, Cluster& cluster) {
  return std::make_unique<TorchLearner>(config, cluster, false);
}

}  // namespace kalaha
