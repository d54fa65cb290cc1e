#include "training/torch/fused.h"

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

/// relu(a) * b, where [a, b] = products + bias.
struct Gate : torch::autograd::Function<Gate> {
  static void forward_row(const float* __restrict in, const float* __restrict bias,
                          float* __restrict out, int64_t width) {
    for (int64_t i = 0; i < width; ++i) {
      out[i] = std::max(in[i] + bias[i], 0.0F) * (in[width + i] + bias[width + i]);
    }
  }

  static void backward_row(const float* __restrict in, const float* __restrict bias,
                           const float* __restrict by_out, float* __restrict by_in,
                           float* __restrict by_bias, int64_t width) {
    for (int64_t i = 0; i < width; ++i) {
      const float gradient = by_out[i];
      const float passed = in[i] + bias[i] > 0 ? gradient : 0;
      by_in[i] = passed * (in[width + i] + bias[width + i]);
      by_in[width + i] = passed * (in[i] + bias[i]);
    }
    for (int64_t i = 0; i < 2 * width; ++i) by_bias[i] += by_in[i];
  }

  static Tensor forward(AutogradContext* context, const Tensor& products, const Tensor& bias) {
    context->save_for_backward({products, bias});
    const int64_t rows = products.size(0);
    const int64_t width = products.size(1) / 2;
    Tensor gated = torch::empty({rows, width});
    const std::array data = {products.data_ptr<float>(), bias.data_ptr<float>(),
                             gated.data_ptr<float>()};
    for (int64_t at = 0; at < rows * width; at += width) {
      forward_row(data[0] + 2 * at, data[1], data[2] + at, width);
    }
    return gated;
  }

  static Tensors backward(AutogradContext* context, const Tensors& gradients) {
    const Tensors saved = context->get_saved_variables();
    const Tensor by_gated = gradients[0].contiguous();
    const Tensor by_products = torch::empty_like(saved[0]);
    const Tensor by_bias = torch::zeros_like(saved[1]);
    const int64_t width = by_gated.size(1);
    const std::array data = {saved[0].data_ptr<float>(), saved[1].data_ptr<float>(),
                             by_gated.data_ptr<float>(), by_products.data_ptr<float>(),
                             by_bias.data_ptr<float>()};
    for (int64_t at = 0, end = by_gated.numel(); at < end; at += width) {
      backward_row(data[0] + 2 * at, data[1], data[2] + at, data[3] + 2 * at, data[4], width);
    }
    return {by_products, by_bias};
  }
};

}  // namespace

Tensor fused_sum_rows(const Tensor& table, const Tensor& rows) {
  return SumRows::apply(table, rows);
}

Tensor fused_gate(const Tensor& products, const Tensor& bias) {
  return Gate::apply(products, bias);
}

}  // namespace kalaha
