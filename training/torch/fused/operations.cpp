#include "training/torch/fused/operations.h"

#include <torch/autograd.h>

#include "models/shape.h"

namespace kalaha {
namespace {

using torch::autograd::AutogradContext;

/// Sums rows of a table.
struct SumRows : torch::autograd::Function<SumRows> {
  using Chunk = std::array<float, kWidthStep>;

  static void add(Chunk& to, const Chunk& from) {
    const Chunk copy = from;
    for (int i = 0; i < kWidthStep; ++i) to[i] += copy[i];
  }

  /// For each item and each of its rows, adds the row to the item's sum, or the reverse.
  template <bool kIntoTable, int kChunks>
  static void accumulate_columns(Chunk* table, const Tensor& rows, Chunk* sums, int64_t stride) {
    const int64_t inputs = rows.size(1);
    const int32_t* row = rows.data_ptr<int32_t>();
    for (int64_t left = rows.size(0); left > 0; --left, sums += stride) {
      std::array<Chunk, kChunks> sum = {};
      if (kIntoTable) std::copy_n(sums, kChunks, sum.begin());
      for (const int32_t* end = row + inputs; row != end; ++row) {
        Chunk* const entry = table + *row * stride;
        for (int i = 0; i < kChunks; ++i)
          kIntoTable ? add(entry[i], sum[i]) : add(sum[i], entry[i]);
      }
      if (!kIntoTable) std::copy_n(sum.begin(), kChunks, sums);
    }
  }

  template <bool kIntoTable>
  static void accumulate(const Tensor& table, const Tensor& rows, const Tensor& sums) {
    auto* const entries = static_cast<Chunk*>(table.data_ptr());
    auto* const totals = static_cast<Chunk*>(sums.data_ptr());
    const int64_t stride = table.size(1) / kWidthStep;
    int64_t i = 0;
    for (; i + 4 <= stride; i += 4)
      accumulate_columns<kIntoTable, 4>(entries + i, rows, totals + i, stride);
    for (; i < stride; ++i)
      accumulate_columns<kIntoTable, 1>(entries + i, rows, totals + i, stride);
  }

  static Tensor forward(AutogradContext* context, const Tensor& table, const Tensor& rows) {
    context->save_for_backward({table, rows});
    Tensor sums = torch::empty({rows.size(0), table.size(1)});
    accumulate<false>(table, rows, sums);
    return sums;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor gradient = torch::zeros_like(saved[0]);
    accumulate<true>(gradient, saved[1], gradients[0].contiguous());
    return {gradient, Tensor()};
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
  /// Rows that go through all the steps together, while they are in a near cache.
  static constexpr int64_t kRows = 128;

  static void forward_row(const float* __restrict halves, float* __restrict gated, int64_t width) {
    for (int64_t i = 0; i < width; ++i) gated[i] = std::max(halves[i], 0.0F) * halves[width + i];
  }

  static void backward_row(const float* __restrict halves, const float* __restrict by_gated,
                           float* __restrict by_halves, float* __restrict by_bias, int64_t width) {
    for (int64_t i = 0; i < width; ++i) {
      const float gradient = by_gated[i];
      const float passed = halves[i] > 0 ? gradient : 0;
      by_halves[i] = passed * halves[width + i];
      by_halves[width + i] = passed * halves[i];
    }
    for (int64_t i = 0; i < 2 * width; ++i) by_bias[i] += by_halves[i];
  }

  static Tensor forward(AutogradContext* context, const Tensor& inputs, const Tensor& weights,
                        const Tensor& bias) {
    const int64_t rows = inputs.size(0);
    const int64_t width = weights.size(1) / 2;
    const Tensor halves = torch::empty({rows, 2 * width});
    Tensor gated = torch::empty({rows, width});
    context->save_for_backward({inputs, weights, halves});
    const Matrix out = matrix_of(gated);
    for (int64_t top = 0; top < rows; top += kRows) {
      const int64_t count = std::min(kRows, rows - top);
      const Matrix some = matrix_of(halves).some_rows(top, count);
      small_product({bias.data_ptr<float>(), count, 2 * width, 0},
                    matrix_of(inputs).some_rows(top, count), matrix_of(weights), some);
      for (int64_t i = 0; i < count; ++i) forward_row(some.row(i), out.row(top + i), width);
    }
    return gated;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor given = gradients[0].contiguous();
    const Matrix by_gated = matrix_of(given);
    const Matrix halves = matrix_of(saved[2]);
    const Tensor transposed = saved[1].t().contiguous();
    const Tensor scratch = torch::empty({kRows, halves.columns});
    Tensors results = {torch::empty_like(saved[0]), torch::empty_like(saved[1]),
                       torch::zeros({1, halves.columns})};
    const Matrix by_weights = matrix_of(results[1]);
    float* const by_bias = results[2].data_ptr<float>();
    for (int64_t top = 0; top < halves.rows; top += kRows) {
      const int64_t count = std::min(kRows, halves.rows - top);
      const Matrix by_halves = matrix_of(scratch).some_rows(0, count);
      for (int64_t i = 0; i < count; ++i) {
        backward_row(halves.row(top + i), by_gated.row(top + i), by_halves.row(i), by_bias,
                     by_gated.columns);
      }
      small_product({}, by_halves, matrix_of(transposed),
                    matrix_of(results[0]).some_rows(top, count));
      small_product(top == 0 ? Matrix() : by_weights,
                    matrix_of(saved[0]).some_rows(top, count).transposed(), by_halves, by_weights);
    }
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
