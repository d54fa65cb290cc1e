// The gated network's layers and their gradients, on plain memory. On a CPU, a network this small
// spends more time around a general library's matrix products than in them, and these need fewer
// passes. The fused learners, in LibTorch and in Python, make operations for autograd of them.
//
// Every matrix here lies row after row with no gap, and a layer's width is a multiple of
// kWidthStep. `by_x` is the gradient of the loss by x.
#pragma once

#include <cstdint>
#include <span>

#include "training/kernels/small_product.h"

namespace kalaha {

/// Each row of `sums` is the sum of some rows of the table. `rows` names those, as many for each.
void sum_rows(const Matrix& table, std::span<const int32_t> rows, const Matrix& sums);
void sum_rows_backward(std::span<const int32_t> rows, const Matrix& by_sums,
                       const Matrix& by_table);

/// gated = relu(a) * b, where halves = [a, b] = inputs * weights + bias. The bias is one row.
void gate(const Matrix& inputs, const Matrix& weights, const Matrix& bias, const Matrix& halves,
          const Matrix& gated);
void gate_backward(const Matrix& inputs, const Matrix& transposed_weights, const Matrix& halves,
                   const Matrix& by_gated, const Matrix& by_inputs, const Matrix& by_weights,
                   const Matrix& by_bias);

}  // namespace kalaha
