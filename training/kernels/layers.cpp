// Highway compiles this file once for each instruction set.
#include "training/kernels/layers.h"

#include <algorithm>

#include "models/shape.h"
#include "support/aligned_vector.h"
#include "support/system/instruction_set.h"
#include "support/system/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "training/kernels/layers.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that it is compiled for each set too.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kWidthStep>;
constexpr ptrdiff_t kLanes = hn::MaxLanes(Tag());

/// For each sum and each of its rows, adds the row to the sum, or the reverse. It takes kVectors of
/// the columns, from the column `left`.
template <bool kIntoTable, int kVectors>
void accumulate_columns(const Matrix table, std::span<const int32_t> rows, const Matrix sums,
                        ptrdiff_t left) {
  const Tag tag;
  const size_t inputs = rows.size() / sums.rows;
  for (ptrdiff_t item = 0; item < sums.rows; ++item) {
    float* const total = sums.row(item) + left;
    hn::Vec<Tag> sum[kVectors];
    for (int i = 0; i < kVectors; ++i)
      sum[i] = kIntoTable ? hn::LoadU(tag, total + i * kLanes) : hn::Zero(tag);
    for (const int32_t row : rows.subspan(item * inputs, inputs)) {
      float* const entry = table.row(row) + left;
      for (int i = 0; i < kVectors; ++i) {
        const auto added = hn::Add(sum[i], hn::LoadU(tag, entry + i * kLanes));
        if (kIntoTable) hn::StoreU(added, tag, entry + i * kLanes);
        if (!kIntoTable) sum[i] = added;
      }
    }
    for (int i = 0; i < kVectors && !kIntoTable; ++i) hn::StoreU(sum[i], tag, total + i * kLanes);
  }
}

template <bool kIntoTable>
void accumulate(const Matrix& table, std::span<const int32_t> rows, const Matrix& sums) {
  ptrdiff_t left = 0;
  for (; left + 4 * kLanes <= table.columns; left += 4 * kLanes)
    accumulate_columns<kIntoTable, 4>(table, rows, sums, left);
  for (; left < table.columns; left += kLanes)
    accumulate_columns<kIntoTable, 1>(table, rows, sums, left);
}

/// Rows that go through all the steps of a gate together, while they are in a near cache.
constexpr ptrdiff_t kRowsOfGate = 128;

void gate_row(const float* HWY_RESTRICT halves, float* HWY_RESTRICT gated, ptrdiff_t width) {
  for (ptrdiff_t i = 0; i < width; ++i) gated[i] = std::max(halves[i], 0.0F) * halves[width + i];
}

void gate_row_backward(const float* HWY_RESTRICT halves, const float* HWY_RESTRICT by_gated,
                       float* HWY_RESTRICT by_halves, float* HWY_RESTRICT by_bias,
                       ptrdiff_t width) {
  for (ptrdiff_t i = 0; i < width; ++i) {
    const float gradient = by_gated[i];
    const float passed = halves[i] > 0 ? gradient : 0;
    by_halves[i] = passed * halves[width + i];
    by_halves[width + i] = passed * halves[i];
  }
  for (ptrdiff_t i = 0; i < 2 * width; ++i) by_bias[i] += by_halves[i];
}

void clear(const Matrix& matrix) { std::fill_n(matrix.first, matrix.rows * matrix.columns, 0.0F); }

}  // namespace

void sum_rows(const Matrix& table, std::span<const int32_t> rows, const Matrix& sums) {
  accumulate<false>(table, rows, sums);
}

void sum_rows_backward(std::span<const int32_t> rows, const Matrix& by_sums,
                       const Matrix& by_table) {
  clear(by_table);
  accumulate<true>(by_table, rows, by_sums);
}

void gate(const Matrix& inputs, const Matrix& weights, const Matrix& bias, const Matrix& halves,
          const Matrix& gated) {
  for (ptrdiff_t top = 0; top < inputs.rows; top += kRowsOfGate) {
    const ptrdiff_t count = std::min(kRowsOfGate, inputs.rows - top);
    const Matrix some = halves.some_rows(top, count);
    small_product({bias.first, count, bias.columns, 0}, inputs.some_rows(top, count), weights,
                  some);
    for (ptrdiff_t i = 0; i < count; ++i) gate_row(some.row(i), gated.row(top + i), gated.columns);
  }
}

void gate_backward(const Matrix& inputs, const Matrix& transposed_weights, const Matrix& halves,
                   const Matrix& by_gated, const Matrix& by_inputs, const Matrix& by_weights,
                   const Matrix& by_bias) {
  thread_local AlignedVector<float> room;
  room.resize(kRowsOfGate * halves.columns);
  clear(by_bias);
  for (ptrdiff_t top = 0; top < halves.rows; top += kRowsOfGate) {
    const ptrdiff_t count = std::min(kRowsOfGate, halves.rows - top);
    const Matrix by_halves = {room.data(), count, halves.columns};
    for (ptrdiff_t i = 0; i < count; ++i) {
      gate_row_backward(halves.row(top + i), by_gated.row(top + i), by_halves.row(i), by_bias.first,
                        by_gated.columns);
    }
    small_product({}, by_halves, transposed_weights, by_inputs.some_rows(top, count));
    small_product(top == 0 ? Matrix() : by_weights, inputs.some_rows(top, count).transposed(),
                  by_halves, by_weights);
  }
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(sum_rows);
HWY_EXPORT(sum_rows_backward);
HWY_EXPORT(gate);
HWY_EXPORT(gate_backward);

void sum_rows(const Matrix& table, std::span<const int32_t> rows, const Matrix& sums) {
  KALAHA_DISPATCH(sum_rows)(table, rows, sums);
}

void sum_rows_backward(std::span<const int32_t> rows, const Matrix& by_sums,
                       const Matrix& by_table) {
  KALAHA_DISPATCH(sum_rows_backward)(rows, by_sums, by_table);
}

void gate(const Matrix& inputs, const Matrix& weights, const Matrix& bias, const Matrix& halves,
          const Matrix& gated) {
  KALAHA_DISPATCH(gate)(inputs, weights, bias, halves, gated);
}

void gate_backward(const Matrix& inputs, const Matrix& transposed_weights, const Matrix& halves,
                   const Matrix& by_gated, const Matrix& by_inputs, const Matrix& by_weights,
                   const Matrix& by_bias) {
  KALAHA_DISPATCH(gate_backward)(inputs, transposed_weights, halves, by_gated, by_inputs,
                                 by_weights, by_bias);
}

}  // namespace kalaha
#endif
