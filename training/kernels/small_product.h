// Products of matrices as small as a network's layers, on which a general library spends a quarter
// of its time rearranging the operands.
#pragma once

#include <cstddef>

namespace kalaha {

/// Numbers that something else owns.
struct Matrix {
  float* first = nullptr;
  ptrdiff_t rows = 0;
  ptrdiff_t columns = 0;
  ptrdiff_t row_stride = columns;
  ptrdiff_t column_stride = 1;

  float* row(ptrdiff_t index) const { return first + index * row_stride; }
  Matrix transposed() const { return {first, columns, rows, column_stride, row_stride}; }
  Matrix some_rows(ptrdiff_t top, ptrdiff_t count) const {
    return {row(top), count, columns, row_stride, column_stride};
  }
};

/// The columns of a product must be a multiple of this.
constexpr int kColumnStep = 8;

/// result = addend + a * b. The addend may be empty, or the result itself. It and the result have
/// a column stride of 1. Each sum is taken in one order, so the same operands give the same bits.
void small_product(const Matrix& addend, const Matrix& a, const Matrix& b, const Matrix& result);

}  // namespace kalaha
