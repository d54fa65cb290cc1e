// The network in LibTorch: its inputs as tensors, and its forward pass.
#pragma once

#include "models/weights.h"
#include "training/torch/tensor.h"

namespace kalaha {

class TorchNetwork {
 public:
  /// `fused` picks the operations that are written for a CPU over LibTorch's own.
  TorchNetwork(const Game& game, const NetworkShape& shape, torch::Device device, bool fused);

  /// [positions, pits + 1]: the move logits, then the value. models/shape.h gives the formulas.
  Tensor forward(const Weights<Tensor>& weights, std::span<const Position> positions) const;

  /// Views of each matrix in a flat tensor that is laid out like the weights.
  Tensors split(const Tensor& flat) const;
  const std::vector<Parameter>& layout() const { return layout_; }
  bool is_fused() const { return fused_; }
  torch::Device device() const { return device_; }

 private:
  Tensor embed(const Weights<Tensor>& weights, std::span<const Position> positions) const;
  Tensor add_product(const Tensor& addend, const Tensor& inputs, const Tensor& matrix) const;
  Tensor gate(const Tensor& inputs, const Tensor& matrix, const Tensor& bias) const;

  Encoder encoder_;
  std::vector<Parameter> layout_;
  torch::Device device_;
  bool fused_;
};

}  // namespace kalaha
