// The kernels of training/kernels/ as operations that take part in LibTorch's autograd.
#pragma once

#include "training/kernels/small_product.h"
#include "training/torch/tensor.h"

namespace kalaha {

/// A view of a tensor that is on the CPU and has two dimensions.
inline Matrix matrix_of(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), tensor.size(0), tensor.size(1), tensor.stride(0),
          tensor.stride(1)};
}

/// `embedding(table, rows).sum(1)`.
Tensor fused_sum_rows(const Tensor& table, const Tensor& rows);
/// `addmm(addend, inputs, weights)`, where the weights have a multiple of kColumnStep columns.
Tensor fused_add_product(const Tensor& addend, const Tensor& inputs, const Tensor& weights);
/// `relu(a) * b`, where `[a, b] = addmm(bias, inputs, weights)`.
Tensor fused_gate(const Tensor& inputs, const Tensor& weights, const Tensor& bias);

}  // namespace kalaha
