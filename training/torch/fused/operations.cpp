#include "training/torch/fused/operations.h"

#include <torch/autograd.h>

#include "training/kernels/layers.h"

namespace kalaha {
namespace {

using torch::autograd::AutogradContext;

std::span<const int32_t> span_of(const Tensor& rows) {
  return {rows.data_ptr<int32_t>(), size_t(rows.numel())};
}

/// Sums rows of a table.
struct SumRows : torch::autograd::Function<SumRows> {
  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& rows) {
    context->save_for_backward({table, rows});
    Tensor sums = torch::empty({rows.size(0), table.size(1)});
    sum_rows(matrix_of(table), span_of(rows), matrix_of(sums));
    return sums;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor by_table = torch::empty_like(saved[0]);
    sum_rows_backward(span_of(saved[1]), matrix_of(gradients[0].contiguous()), matrix_of(by_table));
    return {by_table, Tensor()};
  }
};

/// addend + inputs * weights.
struct AddProduct : torch::autograd::Function<AddProduct> {
  static Tensor forward(AutogradContext* context, const Tensor& addend, const Tensor& inputs,
                        const Tensor& weights) {
    context->save_for_backward({inputs, weights});
    Tensor sums = torch::empty({inputs.size(0), weights.size(1)});
    small_product(matrix_of(addend), matrix_of(inputs), matrix_of(weights), matrix_of(sums));
    return sums;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor by_sums = gradients[0].contiguous();
    const auto product = [](const Matrix& a, const Matrix& b) {
      Tensor result = torch::empty({a.rows, b.columns});
      small_product({}, a, b, matrix_of(result));
      return result;
    };
    return {by_sums,
            saved[0].requires_grad() ? product(matrix_of(by_sums), matrix_of(saved[1]).transposed())
                                     : Tensor(),
            product(matrix_of(saved[0]).transposed(), matrix_of(by_sums))};
  }
};

/// relu(a) * b, where [a, b] = inputs * weights + bias.
struct Gate : torch::autograd::Function<Gate> {
  static Tensor forward(AutogradContext* context, const Tensor& inputs, const Tensor& weights,
                        const Tensor& bias) {
    const Tensor halves = torch::empty({inputs.size(0), weights.size(1)});
    Tensor gated = torch::empty({inputs.size(0), weights.size(1) / 2});
    context->save_for_backward({inputs, weights, halves});
    gate(matrix_of(inputs), matrix_of(weights), matrix_of(bias), matrix_of(halves),
         matrix_of(gated));
    return gated;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    Tensors results = {torch::empty_like(saved[0]), torch::empty_like(saved[1]),
                       torch::empty({1, saved[1].size(1)})};
    gate_backward(matrix_of(saved[0]), matrix_of(saved[1].t().contiguous()), matrix_of(saved[2]),
                  matrix_of(gradients[0].contiguous()), matrix_of(results[0]),
                  matrix_of(results[1]), matrix_of(results[2]));
    return results;
  }
};

}  // namespace

Tensor fused_sum_rows(const Tensor& table, const Tensor& rows) {
  return SumRows::apply(table, rows);
}

Tensor fused_add_product(const Tensor& addend, const Tensor& inputs, const Tensor& weights) {
  return AddProduct::apply(addend.expand({inputs.size(0), -1}), inputs, weights);
}

Tensor fused_gate(const Tensor& inputs, const Tensor& weights, const Tensor& bias) {
  return Gate::apply(inputs, weights, bias);
}

}  // namespace kalaha
