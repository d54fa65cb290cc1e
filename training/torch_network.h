// The network in LibTorch: its inputs as tensors, and its forward pass.
#pragma once

#include <torch/types.h>

#include <span>
#include <vector>

#include "models/shape.h"

namespace kalaha {

using torch::Tensor;
using Tensors = std::vector<Tensor>;

/// A view of the numbers, which must outlive it.
inline Tensor wrap(std::span<float> numbers) {
  return torch::from_blob(numbers.data(), {std::ssize(numbers)});
}

class TorchNetwork {
 public:
  /// `fused` picks the operations that are written for a CPU over LibTorch's own.
  TorchNetwork(const Game& game, const NetworkShape& shape, torch::Device device, bool fused);

  torch::Device device() const { return device_; }
  /// Views of each matrix in a flat tensor that is laid out like the weights.
  Tensors split(const Tensor& flat) const;
  /// [positions, pits + 1]: the move logits, then the value. models/shape.h gives the formulas.
  Tensor forward(const Tensors& weights, std::span<const Position> positions) const;

 private:
  Encoder encoder_;
  std::vector<Parameter> layout_;
  torch::Device device_;
  bool fused_;
};

}  // namespace kalaha
