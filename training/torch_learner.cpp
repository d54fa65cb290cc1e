// Learning in LibTorch: the loss and the optimiser.
#include <ATen/Parallel.h>
#include <torch/autograd.h>
#include <torch/cuda.h>

#include <cmath>

#include "support/interrupt.h"
#include "training/learner.h"
#include "training/streams.h"
#include "training/torch_network.h"

namespace kalaha {
namespace {

/// Finite, because minus infinity times a zero target is NaN.
constexpr float kMaskedLogit = -1e4F;
constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kLongestGradient = 2;
/// A batch is split into parts that threads can share, and whose activations stay in the cache.
constexpr int kSmallestPart = 256;
constexpr int kLargestPart = 512;
constexpr int kNarrowestForGpu = 256;

/// The batch is the last dimension, so that the softmax over a few moves is vector code.
struct Targets {
  Tensor mask;    ///< [pits, size]: 0 for a legal move, otherwise kMaskedLogit.
  Tensor policy;  ///< [pits, size]
  Tensor value;   ///< [1, size], in units of kValueScale.
};

Targets targets_of(std::span<const Sample> samples, int pits, torch::Device device) {
  const int64_t size = std::ssize(samples);
  const Tensor all = torch::empty({2 * pits + 1, size});
  auto* column = all.data_ptr<float>();
  for (const Sample& sample : samples) {
    for (int pit = 0; pit < pits; ++pit) {
      column[pit * size] = kMaskedLogit * float(stones_in(sample.position.own, pit) == 0);
      column[(pits + pit) * size] = static_cast<float>(sample.policy[pit]) * Sample::kPolicyUnit;
    }
    column[size * 2 * pits] = static_cast<float>(sample.value) * Sample::kValueUnit / kValueScale;
    ++column;
  }
  const Tensors parts = all.to(device).split(pits);
  return {parts[0], parts[1], parts[2]};
}

/// A LibTorch network for self-play. It takes a GPU to make it faster than the integer one.
class TorchEvaluator : public Network {
 public:
  TorchEvaluator(const Model& model, const TorchNetwork& network)
      : Network(model),
        network_(network),
        weights_(network.split(torch::tensor(model.weights).to(network.device()))) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    if (positions.empty()) return;
    at::internal::lazy_init_num_threads();
    const torch::NoGradGuard no_gradients;
    const Tensor outputs = network_.forward(weights_, positions).cpu();
    const float* output = outputs.data_ptr<float>();
    for (size_t i = 0; i < positions.size(); ++i, output += rules().pits() + 1) {
      predictions[i] = prediction_of(output, rules().pits());
    }
  }

 private:
  TorchNetwork network_;
  Tensors weights_;
};

/// Muon (Jordan et al., 2024): Newton-Schulz steps push each matrix's singular values toward 1, so
/// an update moves in its rare directions as far as in its common ones.
Tensor orthogonalise(const Tensor& matrices) {
  Tensor x = matrices / (matrices.square().sum({1, 2}, true).sqrt() + 1e-12);
  for (int step = 0; step < 4; ++step) {
    const Tensor gram = x.bmm(x.transpose(1, 2));
    x = torch::baddbmm(x, torch::baddbmm(gram, gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x;
}

torch::Device choose_device(const Config& config, const Cluster& cluster) {
  const bool wanted = config.device == Device::kCuda ||
                      (config.device == Device::kAuto && config.network.width >= kNarrowestForGpu);
  if (wanted && torch::cuda::is_available()) {
    const int gpus = static_cast<uint8_t>(torch::cuda::device_count());
    return {torch::kCUDA, static_cast<c10::DeviceIndex>(cluster.place().rank_on_machine % gpus)};
  }
  if (config.device == Device::kCuda) {
    throw InputError(
        "device: cuda was asked for, but this LibTorch finds no CUDA device; use auto or cpu");
  }
  return torch::kCPU;
}

class TorchLearner : public Learner {
 public:
  TorchLearner(const Config& config, Cluster& cluster, bool may_fuse)
      : config_(config.learner),
        cluster_(cluster),
        seed_(static_cast<uint64_t>(config.seed)),
        pits_(config.game.rules.pits()),
        device_(choose_device(config, cluster)),
        network_(config.game, config.network, device_, may_fuse && device_.is_cpu()) {
    at::set_num_threads(1);  // The threads are ours to share out.
  }

  std::string device() const override { return device_.str(); }

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& pool) override {
    // One flat tensor for all weights makes the optimiser a handful of operations.
    const Tensors host = {wrap(state.model.weights), wrap(state.first_moment),
                          wrap(state.second_moment)};
    const Tensors flat = {host[0].to(device_), host[1].to(device_), host[2].to(device_)};
    Losses losses;
    for (const double rate : rates) {
      throw_if_interrupted();
      const Tensor gradient = gradient_of_batch(flat[0], replay, state.steps++, pool, losses);
      update(flat[0], flat[1], flat[2], gradient, rate, state.steps);
      if (cluster_.ranks() > 1) cluster_.count_step();
    }
    for (size_t i = 0; i < host.size() && !device_.is_cpu(); ++i) host[i].copy_(flat[i]);
    return losses;
  }

  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    return std::make_shared<TorchEvaluator>(model, network_);
  }

 private:
  /// The square matrices of all blocks.
  Tensors block_matrices(const Tensor& flat) const {
    const Tensors all = network_.split(flat);
    Tensors squares;
    for (size_t next = 2; next + 2 < all.size(); next += 3) {
      for (const Tensor& half : all[next].chunk(2, 1)) squares.push_back(half);
      squares.push_back(all[next + 2]);
    }
    return squares;
  }

  /// The parts are added in a fixed order, so it does not matter which thread took which.
  Tensor gradient_of_batch(const Tensor& flat, const Replay& replay, int64_t step, ThreadPool& pool,
                           Losses& losses) const {
    const int rank = cluster_.rank();
    // A rank whose first game has not ended has nothing to draw from, and adds zeros.
    const int size =
        replay.samples().empty() ? 0 : int(share_of(config_.batch_size, rank, cluster_.ranks()));
    if (size == 0) return summed_over_ranks(torch::zeros_like(flat));
    const int parts =
        device_.is_cpu()
            ? std::max({1, size / kLargestPart, std::min(pool.size(), size / kSmallestPart)})
            : 1;
    Tensors gradients(parts);
    std::vector<Losses> part_losses(parts);
    pool.share(parts, [&](int part) {
      at::internal::lazy_init_num_threads();
      Random random(seed_, {kBatchStream, uint64_t(step), uint64_t(rank) << 32 | uint64_t(part)});
      std::vector<Sample> samples((size + part) / parts);
      for (Sample& sample : samples) sample = replay.draw(random);
      gradients[part] = gradient_of_part(flat, samples, part_losses[part]);
    });
    for (int part = 1; part < parts; ++part) gradients[0] += gradients[part];
    for (const Losses& part : part_losses) losses += part;
    return summed_over_ranks(gradients[0]);
  }

  /// Through the host's memory, so that MPI need not know of GPUs.
  Tensor summed_over_ranks(const Tensor& gradient) const {
    if (cluster_.ranks() == 1) return gradient;
    const Tensor host = gradient.cpu();
    cluster_.sum({host.data_ptr<float>(), static_cast<size_t>(host.numel())});
    return host.to(device_);
  }

  /// The AlphaZero loss: cross-entropy to the search's policy, plus squared error of the value.
  Tensor gradient_of_part(const Tensor& flat, std::span<const Sample> samples,
                          Losses& losses) const {
    Tensors weights = network_.split(flat);
    for (Tensor& matrix : weights) matrix = matrix.detach().requires_grad_();
    std::vector<Position> positions(samples.size());
    for (size_t i = 0; i < samples.size(); ++i) positions[i] = samples[i].position;
    const Targets targets = targets_of(samples, pits_, device_);
    const Tensors outputs = network_.forward(weights, positions).t().contiguous().split(pits_);
    const Tensor log_policy = (outputs[0] + targets.mask).log_softmax(0);
    const Tensor policy_loss = -(log_policy * targets.policy).sum();
    const Tensor value_loss = (outputs[1] - targets.value).square().sum();
    const double share = 1.0 / config_.batch_size;
    const Tensor loss = policy_loss.add(value_loss, config_.value_weight) * share;

    const Tensor logs = log_policy.detach().clamp_min(-60);
    losses = {share * policy_loss.item<double>(),
              share * kValueScale * kValueScale * value_loss.item<double>(),
              -share * (logs.exp() * logs).sum().item<double>()};
    Tensors gradients = torch::autograd::grad({loss}, weights);
    for (Tensor& gradient : gradients) gradient = gradient.reshape(-1);
    return torch::cat(gradients);
  }

  /// This costs the same for any batch, so the ranks take some of the matrices each.
  Tensor orthogonalise_in_shares(const Tensor& matrices) const {
    if (cluster_.ranks() == 1) return orthogonalise(matrices);
    const auto own = [&](const Tensor& all) {
      return all.slice(0, cluster_.rank(), all.size(0), cluster_.ranks());
    };
    const Tensor results = torch::zeros_like(matrices);
    if (cluster_.rank() < matrices.size(0)) own(results).copy_(orthogonalise(own(matrices)));
    return summed_over_ranks(results);
  }

  /// AdamW, with Muon's direction in place of Adam's for the blocks' matrices.
  void update(const Tensor& weights, const Tensor& first, const Tensor& second,
              const Tensor& gradient, double rate, int64_t step) const {
    gradient.mul_(
        std::min(1.0, kLongestGradient / std::sqrt(gradient.dot(gradient).item<double>())));
    // The tiny terms keep the moments of unused embedding rows out of the slow subnormal range.
    first.lerp_(gradient + 1e-20, 1 - kMomentum);
    second.mul_(kSquareMomentum).addcmul_(gradient, gradient, 1 - kSquareMomentum).add_(1e-18);
    const double unbias =
        std::sqrt(1 - std::pow(kSquareMomentum, step)) / (1 - std::pow(kMomentum, step));
    const Tensor direction = (first / second.sqrt()).mul_(unbias);

    const Tensors squares = block_matrices(direction);
    if (config_.optimizer == Optimizer::kMuon && !squares.empty()) {
      const Tensor nesterov = gradient.lerp(first, kMomentum);
      // Scaled so that its entries are about as large as Adam's, and one rate serves both.
      const Tensor steps = orthogonalise_in_shares(torch::stack(block_matrices(nesterov))) *
                           (0.2 * std::sqrt(squares[0].size(0)));
      for (size_t i = 0; i < squares.size(); ++i) squares[i].copy_(steps[static_cast<int64_t>(i)]);
    }
    weights.mul_(1 - rate * config_.weight_decay).add_(direction, -rate);
  }

  LearnerConfig config_;
  Cluster& cluster_;
  uint64_t seed_;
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
