#include "training/torch/network.h"

#include "training/torch/fused.h"

namespace kalaha {

TorchNetwork::TorchNetwork(const Game& game, const NetworkShape& shape, torch::Device device,
                           bool fused)
    : encoder_(game, shape), layout_(parameters_of(game, shape)), device_(device), fused_(fused) {}

Tensor TorchNetwork::forward(const Weights<Tensor>& weights,
                             std::span<const Position> positions) const {
  Tensor hidden = embed(weights, positions);
  for (const auto& block : weights.blocks) {
    hidden = torch::addmm(hidden, gate(hidden.mm(block.in), block.bias), block.out);
  }
  return torch::addmm(weights.head_bias, hidden, weights.head);
}

Tensor TorchNetwork::gate(const Tensor& products, const Tensor& bias) const {
  if (fused_) return fused_gate(products, bias);
  const Tensors halves = (products + bias).chunk(2, 1);
  return halves[0].relu() * halves[1];
}

Tensor TorchNetwork::embed(const Weights<Tensor>& weights,
                           std::span<const Position> positions) const {
  const Tensor rows = torch::empty({std::ssize(positions), encoder_.inputs()}, torch::kInt32);
  const Tensor factors = torch::empty(rows.sizes());
  encoder_.write_inputs(positions, rows.data_ptr<int32_t>(), factors.data_ptr<float>());
  const Tensor sums = fused_ ? fused_sum_rows(weights.table, rows)
                             : torch::embedding(weights.table, rows.to(device_)).sum(1);
  return sums.addmm_(factors.to(device_), weights.slope);
}

Tensors TorchNetwork::split(const Tensor& flat) const {
  Tensors matrices;
  for (const Parameter& parameter : layout_) {
    matrices.push_back(flat.as_strided({parameter.rows, parameter.columns}, {parameter.columns, 1},
                                       static_cast<int64_t>(parameter.offset)));
  }
  return matrices;
}

}  // namespace kalaha
