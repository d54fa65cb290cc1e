#include "training/torch/optimizer.h"

namespace kalaha {
namespace {

/// Muon (Jordan et al., 2024): Newton-Schulz steps push each matrix's singular values toward 1, so
/// an update moves in its rare directions as far as in its common ones.
Tensor orthogonalise(const Tensor& matrices) {
  Tensor x = matrices / (matrices.square().sum({1, 2}, true).sqrt() + 1e-12);
  for (int step = 0; step < kNewtonSchulzSteps; ++step) {
    const auto [linear, cubic, quintic] = kNewtonSchulz;
    const Tensor gram = x.bmm(x.transpose(1, 2));
    x = torch::baddbmm(x, torch::baddbmm(gram, gram, gram, cubic, quintic), x, linear);
  }
  return x;
}

/// This costs the same for any batch, so the ranks take some of the matrices each.
Tensor orthogonalise_in_shares(const Tensor& matrices, Cluster& cluster) {
  if (cluster.ranks() == 1) return orthogonalise(matrices);
  const auto own = [&](const Tensor& all) {
    return all.slice(0, cluster.rank(), all.size(0), cluster.ranks());
  };
  const Tensor results = torch::zeros_like(matrices);
  if (cluster.rank() < matrices.size(0)) own(results).copy_(orthogonalise(own(matrices)));
  return summed_over_ranks(results, cluster);
}

/// The square matrices of all blocks.
Tensors block_matrices(const TorchNetwork& network, const Tensor& flat) {
  Tensors squares;
  for (const auto& block : by_name(network.split(flat)).blocks) {
    for (const Tensor& half : block.in.chunk(2, 1)) squares.push_back(half);
    squares.push_back(block.out);
  }
  return squares;
}

}  // namespace

void take_step(const Trainable& trainable, const Tensor& gradient, double rate, int64_t step,
               const LearnerConfig& config, const TorchNetwork& network, Cluster& cluster) {
  const auto& [weights, first, second] = trainable;
  gradient.mul_(clip_factor(gradient));
  first.lerp_(gradient + kTinyGradient, 1 - kMomentum);
  second.mul_(kSquareMomentum).addcmul_(gradient, gradient, 1 - kSquareMomentum).add_(kTinySquare);
  const Tensor direction = (first / second.sqrt()).mul_(unbias_factor(step));

  const Tensors squares = block_matrices(network, direction);
  if (config.optimizer == Optimizer::kMuon && !squares.empty()) {
    const Tensor nesterov = gradient.lerp(first, kMomentum);
    const Tensor steps =
        orthogonalise_in_shares(torch::stack(block_matrices(network, nesterov)), cluster) *
        muon_scale(squares[0].size(0));
    for (size_t i = 0; i < squares.size(); ++i) squares[i].copy_(steps[static_cast<int64_t>(i)]);
  }
  weights.mul_(1 - rate * config.weight_decay).add_(direction, -rate);
}

}  // namespace kalaha
