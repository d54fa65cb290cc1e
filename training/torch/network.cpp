#include "training/torch/network.h"

#include "training/torch/fused.h"

namespace kalaha {

TorchNetwork::TorchNetwork(const Game& game, const NetworkShape& shape, torch::Device device,
                           bool fused)
    : encoder_(game, shape), layout_(parameters_of(game, shape)), device_(device), fused_(fused) {}

Tensor TorchNetwork::forward(const Weights<Tensor>& weights,
                             std::span<const Position> positions) const {
  const int64_t outputs = weights.head.size(1);
  const auto padded = [&](const Tensor& matrix) {
    return torch::constant_pad_nd(matrix, {0, kColumnStep - outputs});
  };
  const Tensor head = padded(weights.head);
  Tensor result = padded(weights.head_bias);
  Tensor hidden = embed(weights, positions);
  for (const auto& block : weights.blocks) {
    const Tensor gated = gate(hidden, block.in, block.bias);
    if (&block != &weights.blocks.back()) {
      hidden = add_product(hidden, gated, block.out);
    } else {  // Only the head reads what it adds, and the product of the two matrices is narrow.
      result = add_product(result, gated, block.out.mm(head));
    }
  }
  return add_product(result, hidden, head).narrow(1, 0, outputs);
}

Tensor TorchNetwork::add_product(const Tensor& addend, const Tensor& inputs,
                                 const Tensor& matrix) const {
  return fused_ ? fused_add_product(addend, inputs, matrix) : torch::addmm(addend, inputs, matrix);
}

Tensor TorchNetwork::gate(const Tensor& inputs, const Tensor& matrix, const Tensor& bias) const {
  if (fused_) return fused_gate(inputs, matrix, bias);
  const Tensors halves = torch::addmm(bias, inputs, matrix).chunk(2, 1);
  return halves[0].relu() * halves[1];
}

Tensor TorchNetwork::embed(const Weights<Tensor>& weights,
                           std::span<const Position> positions) const {
  const Tensor rows = torch::empty({std::ssize(positions), encoder_.inputs()}, torch::kInt32);
  const Tensor factors = torch::empty(rows.sizes());
  encoder_.write_inputs(positions, rows.data_ptr<int32_t>(), factors.data_ptr<float>());
  const Tensor sums = fused_ ? fused_sum_rows(weights.table, rows)
                             : torch::embedding(weights.table, rows.to(device_)).sum(1);
  return add_product(sums, factors.to(device_), weights.slope);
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
