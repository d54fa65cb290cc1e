#include "training/torch/optimizer.h"

#include <torch/nn/utils/clip_grad.h>
#include <torch/optim/adamw.h>

#include "training/torch/weights.h"

namespace kalaha {

/// Muon (Jordan et al., 2024): Newton-Schulz steps push a matrix's singular values toward 1, so an
/// update moves in its rare directions as far as in its common ones.
static Tensor muon_direction(const Tensor& momentum) {
  const Tensor matrix = momentum.flatten(1);
  const int64_t rows = matrix.size(0);
  const int64_t columns = matrix.size(1);
  if (rows > columns) return muon_direction(matrix.t()).t().reshape(momentum.sizes());
  // Square layers that are computed as one, such as a gate's two halves, each get their own step.
  const int64_t layers = momentum.dim() == 2 && columns % rows == 0 ? columns / rows : 1;
  Tensor x = torch::stack(matrix.chunk(layers, 1));
  x = x / (x.square().sum({1, 2}, true).sqrt() + 1e-12);
  for (int step = 0; step < kNewtonSchulzSteps; ++step) {
    const auto [linear, cubic, quintic] = kNewtonSchulz;
    const Tensor gram = x.bmm(x.transpose(1, 2));
    x = torch::baddbmm(x, torch::baddbmm(gram, gram, gram, cubic, quintic), x, linear);
  }
  return torch::cat(x.unbind(), 1).reshape(momentum.sizes()) * muon_scale(columns / layers);
}

Muon::Muon(NetworkModule& network, LearnerState& state, const LearnerConfig& config)
    : Optimizer(network.parameters(), std::make_unique<torch::optim::AdamWOptions>()),
      state_(state),
      weight_decay_(config.weight_decay),
      first_moments_(wrap(state.first_moment).to(network.parameters().at(0).device())),
      second_moments_(wrap(state.second_moment).to(first_moments_.device())) {
  const auto weights = network.named_parameters();
  for (const Parameter& part : layout_of(state.model)) {
    const Tensor* weight = weights.find(part.name);
    if (weight == nullptr || !weight->requires_grad()) continue;
    const bool is_matrix =
        weight->dim() > 1 && weight->size(0) > 1 && weight->numel() > weight->size(0);
    entries_.push_back({*weight, part_of(first_moments_, part), part_of(second_moments_, part),
                        config.optimizer == kalaha::Optimizer::kMuon && is_matrix &&
                            part.name.starts_with("blocks.")});
  }
}

Tensor Muon::step(LossClosure /*closure*/) {
  const torch::NoGradGuard no_gradients;
  torch::nn::utils::clip_grad_norm_(param_groups()[0].params(), kLongestGradient);
  const double unbias = unbias_factor(++state_.steps);
  for (const auto& [weight, first, second, takes_muon] : entries_) {
    const Tensor& gradient = weight.grad();
    first.lerp_(gradient + kTinyGradient, 1 - kMomentum);
    second.mul_(kSquareMomentum)
        .addcmul_(gradient, gradient, 1 - kSquareMomentum)
        .add_(kTinySquare);
    const Tensor direction = takes_muon ? muon_direction(gradient.lerp(first, kMomentum))
                                        : unbias * first / second.sqrt();
    weight.mul_(1 - rate_ * weight_decay_).add_(direction, -rate_);
  }
  return {};
}

void Muon::store_moments() {
  if (first_moments_.is_cpu()) return;
  wrap(state_.first_moment).copy_(first_moments_);
  wrap(state_.second_moment).copy_(second_moments_);
}

}  // namespace kalaha
