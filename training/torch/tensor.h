// LibTorch's tensors, as the rest of this folder names them.
#pragma once

#include <torch/types.h>

#include <span>
#include <vector>

namespace kalaha {

using torch::Tensor;
using Tensors = std::vector<Tensor>;

/// A view of the numbers, which must outlive it.
inline Tensor wrap(std::span<float> numbers) {
  return torch::from_blob(numbers.data(), {std::ssize(numbers)});
}

}  // namespace kalaha
