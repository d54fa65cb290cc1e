// The plain learner's twin for a gated network on a CPU. It has the same loss, but operations of
// its own, and it shares each step among the threads. Read learner.cpp and networks/gated.cpp
// first.
#include <ATen/Parallel.h>
#include <torch/autograd.h>

#include "models/weights.h"
#include "training/torch/backend.h"
#include "training/torch/device.h"
#include "training/torch/fused/fused_optimizer.h"
#include "training/torch/fused/operations.h"
#include "training/torch/loss.h"

namespace kalaha {
namespace {

/// A batch is split into parts of about this size. Each has a cost of its own, in LibTorch's calls
/// and in a gradient to be added, so they are smaller only to give each thread one.
constexpr int kUsualPart = 1024;
constexpr int kSmallestPart = 256;

Outputs fused_forward(const Weights<Tensor>& weights, const Inputs& inputs) {
  const int64_t pits = weights.head.size(1) - 1;
  const bool has_doubt = weights.doubt.defined();
  const int64_t outputs = pits + (has_doubt ? 2 : 1);
  const auto joined = [&](const Tensor& of_head, const Tensor& of_doubt) {
    const Tensor padding = torch::zeros({of_head.size(0), -outputs & (kColumnStep - 1)});
    return torch::cat(has_doubt ? Tensors{of_head, of_doubt, padding} : Tensors{of_head, padding},
                      1);
  };
  const Tensor head = joined(weights.head, weights.doubt);
  Tensor result = joined(weights.head_bias, weights.doubt_bias);
  Tensor hidden =
      fused_add_product(fused_sum_rows(weights.table, inputs.rows), inputs.counts, weights.slope);
  for (const auto& block : weights.blocks) {
    const Tensor gated = fused_gate(hidden, block.in, block.bias);
    if (&block != &weights.blocks.back()) {
      hidden = fused_add_product(hidden, gated, block.out);
    } else {  // Only the head reads what it adds, and the product of the two matrices is narrow.
      result = fused_add_product(result, gated, block.out.mm(head));
    }
  }
  result = fused_add_product(result, hidden, head).narrow(1, 0, outputs);
  return outputs_of(result.t().contiguous().t(), pits);  // As a `Batch` lies in memory.
}

class FusedLearner : public Learner {
 public:
  FusedLearner(const Config& config, Cluster& cluster)
      : config_(config),
        cluster_(cluster),
        encoder_(config.game, config.network),
        layout_(gated_layout(config.game, config.network)) {}

  Losses train(LearnerState& state, const Replay& replay, std::span<const double> rates,
               ThreadPool& pool) override {
    const Tensor flat = wrap(state.model.weights);
    Losses losses;
    for (const double rate : rates) {
      cluster_.begin_step(state.steps);
      const Tensor own = gradient_of_batch(flat, replay, state.steps, pool, losses);
      take_fused_step(state, layout_, summed_over_ranks(own, cluster_), rate, config_.learner,
                      cluster_, pool);
      cluster_.end_step();
    }
    return losses;
  }

  Model untrained_model() const override { return untrained_gated_model(config_); }

  std::shared_ptr<const Network> evaluator(const Model& model) const override {
    return module_on_cpu(model, Batches::kAsGiven);
  }

  size_t weight_count() const override { return count_weights(layout_); }
  std::string device() const override { return "cpu"; }

 private:
  /// The parts are added in a fixed order, so it does not matter which thread took which.
  Tensor gradient_of_batch(const Tensor& flat, const Replay& replay, int64_t step, ThreadPool& pool,
                           Losses& losses) const {
    const int size = share_of_batch(config_.learner, replay, cluster_);
    if (size == 0) return torch::zeros_like(flat);
    const int parts = std::max({1, size / kUsualPart, std::min(pool.size(), size / kSmallestPart)});
    Tensors gradients(parts);
    std::vector<Losses> part_losses(parts);
    pool.share(parts, [&](int part) {
      if (cluster_.ranks() == 1) throw_if_stopped();
      at::internal::lazy_init_num_threads();
      const int64_t begin = int64_t{size} * part / parts;
      const std::vector<Sample> samples =
          replay.draw(step * size + begin, int(int64_t{size} * (part + 1) / parts - begin));
      gradients[part] =
          gradient_of_part(flat, batch_of(samples, encoder_, torch::kCPU), part_losses[part]);
    });
    for (int part = 1; part < parts; ++part) gradients[0] += gradients[part];
    for (const Losses& part : part_losses) losses += part;
    return gradients[0];
  }

  Tensor gradient_of_part(const Tensor& flat, const Batch& batch, Losses& losses) const {
    Tensors weights;
    for (const Parameter& part : layout_) {
      const Tensor matrix =
          flat.as_strided({part.rows(), part.columns()}, {part.columns(), 1}, int64_t(part.offset));
      weights.push_back(matrix.detach().requires_grad_());
    }
    const Loss loss = loss_of(fused_forward(by_name(weights, config_.network), batch.inputs), batch,
                              config_.learner);
    losses = loss.reported;
    Tensors gradients = torch::autograd::grad({loss.total}, weights);
    for (Tensor& gradient : gradients) gradient = gradient.reshape(-1);
    return torch::cat(gradients);
  }

  Config config_;
  Cluster& cluster_;
  Encoder encoder_;
  std::vector<Parameter> layout_;
};

}  // namespace

std::unique_ptr<Learner> make_fused_learner(const Config& config, Cluster& cluster) {
  return std::make_unique<FusedLearner>(config, cluster);
}

}  // namespace kalaha
