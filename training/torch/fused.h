// On a CPU, a network this small spends more time between its matrix products than in them. These
// two operations each do in one pass what takes LibTorch's own several.
#pragma once

#include "training/torch/tensor.h"

namespace kalaha {

/// `embedding(table, rows).sum(1)`.
Tensor fused_sum_rows(const Tensor& table, const Tensor& rows);
/// `relu(a) * b`, where `[a, b] = products + bias`.
Tensor fused_gate(const Tensor& products, const Tensor& bias);

}  // namespace kalaha
