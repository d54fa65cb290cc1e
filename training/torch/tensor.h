// LibTorch's tensors, as the rest of this folder names them.
#pragma once

#include <torch/types.h>

#include <span>
#include <vector>

#include "training/torch/small_product.h"

namespace kalaha {

using torch::Tensor;
using Tensors = std::vector<Tensor>;

/// A view of the numbers, which must outlive it.
inline Tensor wrap(std::span<float> numbers) {
  return torch::from_blob(numbers.data(), {std::ssize(numbers)});
}

/// A view of a tensor that is on the CPU and has two dimensions.
inline Matrix matrix_of(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), tensor.size(0), tensor.size(1), tensor.stride(0),
          tensor.stride(1)};
}

}  // namespace kalaha
