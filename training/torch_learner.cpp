// The network in LibTorch: its forward pass, its loss, and the optimiser.
#include <ATen/Parallel.h>
#include <torch/autograd.h>
#include <torch/cuda.h>
#include <torch/types.h>

#include <cmath>

#include "support/interrupt.h"
#include "support/thread_pool.h"
#include "training/learner.h"
#include "training/streams.h"

namespace kalaha {
namespace {

using torch::Tensor;
using Tensors = std::vector<Tensor>;

/// Finite, because minus infinity times a zero target is NaN.
constexpr float kMaskedLogit = -1e4F;
constexpr double kMomentum = 0.9;
constexpr double kSquareMomentum = 0.99;
constexpr double kLongestGradient = 2;
constexpr int kSmallestPart = 256;
constexpr int kNarrowestForGpu = 256;

/// Sums rows of a table. LibTorch's own spends longer sorting indexes for its backward pass on a
/// CPU than the whole rest of this network takes.
struct SumRows : torch::autograd::Function<SumRows> {
  /// For each item and each of its rows, adds the row to the item's sum, or the reverse.
  template <bool kIntoTable>
  static void accumulate(const Tensor& table, const Tensor& rows, const Tensor& sums) {
    const int64_t width = table.size(1);
    const int64_t inputs = rows.size(1);
    const int64_t items = rows.size(0);
    const int64_t* row = rows.data_ptr<int64_t>();
    auto* const table_data = table.data_ptr<float>();
    auto* sum = sums.data_ptr<float>();
    for (int64_t item = 0; item < items; ++item, sum += width) {
      for (int64_t input = 0; input < inputs; ++input, ++row) {
        float* __restrict to = kIntoTable ? table_data + *row * width : sum;
        const float* __restrict from = kIntoTable ? sum : table_data + *row * width;
        for (int64_t i = 0; i < width; ++i) to[i] += from[i];
      }
    }
  }

  static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& table,
                        const Tensor& rows) {
    context->save_for_backward({table, rows});
    Tensor sums = torch::zeros({rows.size(0), table.size(1)});
    accumulate<false>(table, rows, sums);
    return sums;
  }

  static Tensors backward(torch::autograd::AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor gradient = torch::zeros_like(saved[0]);
    accumulate<true>(gradient, saved[1], gradients[0].contiguous());
    return {gradient, Tensor()};
  }
};

struct Batch {
  Tensor rows;     ///< [size, inputs]: rows of the embedding table.
  Tensor factors;  ///< [size, inputs]: what the slopes are multiplied by.
  Tensor mask;     ///< [size, pits]: 0 for a legal move, otherwise kMaskedLogit.
  Tensor policy;   ///< [size, pits]
  Tensor value;    ///< [size], in units of kValueScale.
};

Batch make_batch(const Encoder& encoder, int pits, std::span<const Sample> samples,
                 torch::Device device) {
  const int64_t size = std::ssize(samples);
  const Batch batch = {torch::empty({size, encoder.inputs()}, torch::kInt64),
                       torch::empty({size, encoder.inputs()}), torch::empty({size, pits}),
                       torch::empty({size, pits}), torch::empty({size})};
  auto* rows = batch.rows.data_ptr<int64_t>();
  auto* factors = batch.factors.data_ptr<float>();
  auto* mask = batch.mask.data_ptr<float>();
  auto* policy = batch.policy.data_ptr<float>();
  auto* value = batch.value.data_ptr<float>();
  for (const Sample& sample : samples) {
    Encoder::Values values;
    encoder.encode(sample.position, values);
    for (int input = 0; input < encoder.inputs(); ++input) {
      *rows++ = encoder.first_row(input) + values[input];
      *factors++ = encoder.slope_factor(input, values[input]);
    }
    for (int pit = 0; pit < pits; ++pit) {
      *mask++ = stones_in(sample.position.own, pit) > 0 ? 0 : kMaskedLogit;
      *policy++ = static_cast<float>(sample.policy[pit]) * Sample::kPolicyUnit;
    }
    *value++ = static_cast<float>(sample.value) * Sample::kValueUnit / kValueScale;
  }
  return {batch.rows.to(device), batch.factors.to(device), batch.mask.to(device),
          batch.policy.to(device), batch.value.to(device)};
}

/// [size, pits + 1]: the move logits, then the value. models/shape.h gives the formulas.
Tensor forward(const Tensors& weights, const Batch& batch) {
  const Tensor embedded = weights[0].is_cpu() ? SumRows::apply(weights[0], batch.rows)
                                              : torch::embedding(weights[0], batch.rows).sum(1);
  Tensor hidden = torch::addmm(embedded, batch.factors, weights[1]);
  size_t next = 2;
  for (; next + 2 < weights.size(); next += 3) {
    const Tensors halves = torch::addmm(weights[next + 1], hidden, weights[next]).chunk(2, 1);
    hidden = torch::addmm(hidden, halves[0].relu() * halves[1], weights[next + 2]);
  }
  return torch::addmm(weights[next + 1], hidden, weights[next]);
}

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

torch::Device choose_device(const Config& config) {
  const bool wanted = config.device == Device::kCuda ||
                      (config.device == Device::kAuto && config.network.width >= kNarrowestForGpu);
  if (wanted && torch::cuda::is_available()) return torch::kCUDA;
  if (config.device == Device::kCuda) {
    throw InputError(
        "device: cuda was asked for, but this LibTorch finds no CUDA device; use auto or cpu");
  }
  return torch::kCPU;
}

class TorchLearner : public Learner {
 public:
  explicit TorchLearner(const Config& config)
      : config_(config.learner),
        seed_(static_cast<uint64_t>(config.seed)),
        pits_(config.game.rules.pits()),
        encoder_(config.game, config.network.value),
        layout_(parameters_of(config.game, config.network)),
        device_(choose_device(config)),
        pool_(device_.is_cpu() ? std::max(1, std::min(thread_count(config) / 2,
                                                      config_.batch_size / kSmallestPart))
                               : 1) {
    at::set_num_threads(1);  // The threads are ours to share out.
  }

  int threads() const override { return pool_.size(); }
  std::string device() const override { return device_.str(); }

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates) override {
    // One flat tensor for all weights makes the optimiser a handful of operations.
    const Tensors host = {wrap(state.model.weights), wrap(state.first_moment),
                          wrap(state.second_moment)};
    const Tensors flat = {host[0].to(device_), host[1].to(device_), host[2].to(device_)};
    Losses losses;
    for (const double rate : rates) {
      throw_if_interrupted();
      const Tensor gradient = gradient_of_batch(flat[0], replay, state.steps++, losses);
      update(flat[0], flat[1], flat[2], gradient, rate, state.steps);
    }
    for (size_t i = 0; i < host.size() && !device_.is_cpu(); ++i) host[i].copy_(flat[i]);
    return losses;
  }

  std::vector<Prediction> predict(const Model& model,
                                  std::span<const Position> positions) override {
    std::vector<Sample> samples;
    for (const Position position : positions) samples.push_back({position, {}, 0});
    std::vector<float> weights = model.weights;
    const Tensor outputs =
        forward(split(wrap(weights).to(device_)), make_batch(encoder_, pits_, samples, device_))
            .cpu();
    const float* output = outputs.data_ptr<float>();
    std::vector<Prediction> predictions(positions.size());
    for (Prediction& prediction : predictions) {
      for (int pit = 0; pit < pits_; ++pit) prediction.logits[pit] = *output++;
      prediction.value = *output++ * kValueScale;
    }
    return predictions;
  }

 private:
  static Tensor wrap(std::vector<float>& numbers) {
    return torch::from_blob(numbers.data(), {std::ssize(numbers)});
  }

  Tensors split(const Tensor& flat) const {
    Tensors matrices;
    for (const Parameter& parameter : layout_) {
      matrices.push_back(flat.as_strided({parameter.rows, parameter.columns},
                                         {parameter.columns, 1},
                                         static_cast<int64_t>(parameter.offset)));
    }
    return matrices;
  }

  /// The square matrices of all blocks.
  Tensors block_matrices(const Tensor& flat) const {
    const Tensors all = split(flat);
    Tensors squares;
    for (size_t next = 2; next + 2 < all.size(); next += 3) {
      for (const Tensor& half : all[next].chunk(2, 1)) squares.push_back(half);
      squares.push_back(all[next + 2]);
    }
    return squares;
  }

  /// Each thread takes a part of the batch, and the parts are added in a fixed order.
  Tensor gradient_of_batch(const Tensor& flat, const Replay& replay, int64_t step, Losses& losses) {
    Random random(seed_, {kBatchStream, static_cast<uint64_t>(step)});
    std::vector<Sample> samples(config_.batch_size);
    for (Sample& sample : samples) sample = replay.draw(random);

    const auto parts = static_cast<size_t>(pool_.size());
    Tensors gradients(parts);
    std::vector<Losses> part_losses(parts);
    pool_.run(pool_.size(), [&](int part, int /*worker*/) {
      at::internal::lazy_init_num_threads();
      const size_t first = samples.size() * part / parts;
      const size_t end = samples.size() * (part + 1) / parts;
      gradients[part] =
          gradient_of_part(flat, std::span(samples).subspan(first, end - first), part_losses[part]);
    });
    for (size_t part = 1; part < parts; ++part) gradients[0] += gradients[part];
    for (const Losses& part : part_losses) losses += part;
    return gradients[0];
  }

  /// The AlphaZero loss: cross-entropy to the search's policy, plus squared error of the value.
  Tensor gradient_of_part(const Tensor& flat, std::span<const Sample> samples,
                          Losses& losses) const {
    Tensors weights = split(flat);
    for (Tensor& matrix : weights) matrix = matrix.detach().requires_grad_();
    const Batch batch = make_batch(encoder_, pits_, samples, device_);
    // With the batch as the last dimension, the softmax over a few moves is vector code.
    const Tensors outputs = forward(weights, batch).t().contiguous().split(pits_);
    const Tensor log_policy = (outputs[0] + batch.mask.t()).log_softmax(0);
    const Tensor policy_loss = -(log_policy * batch.policy.t()).sum();
    const Tensor value_loss = (outputs[1] - batch.value).square().sum();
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
      const Tensor steps = orthogonalise(torch::stack(block_matrices(nesterov))) *
                           (0.2 * std::sqrt(squares[0].size(0)));
      for (size_t i = 0; i < squares.size(); ++i) squares[i].copy_(steps[static_cast<int64_t>(i)]);
    }
    weights.mul_(1 - rate * config_.weight_decay).add_(direction, -rate);
  }

  LearnerConfig config_;
  uint64_t seed_;
  int pits_;
  Encoder encoder_;
  std::vector<Parameter> layout_;
  torch::Device device_;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Learner> make_torch_learner(const Config& config) {
  return std::make_unique<TorchLearner>(config);
}

}  // namespace kalaha
