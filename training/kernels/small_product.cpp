// Highway compiles this file once for each instruction set.
#include "training/kernels/small_product.h"

#include <algorithm>

#include "support/aligned_vector.h"
#include "support/system/instruction_set.h"
#include "support/system/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "training/kernels/small_product.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that it is compiled for each set too.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using WideTag = hn::CappedTag<float, 16>;
using NarrowTag = hn::CappedTag<float, kColumnStep>;

/// Rows, and vectors of columns, whose sums fit in the registers together.
constexpr int kTile = 6;
constexpr int kPanel = hn::MaxLanes(WideTag()) == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
/// So many rows of `a` meet so many rows of `b` while both are in the nearest cache.
constexpr ptrdiff_t kBand = 8 * kTile;
constexpr ptrdiff_t kDepth = 64;

/// Some columns of the product. `b` holds just those, row after row.
struct Panel {
  Matrix addend;
  Matrix a;
  const float* b;
  Matrix result;
  ptrdiff_t column;
};

template <class Tag, int kVectors, int kRows>
HWY_INLINE void multiply_tile(const Panel& panel, ptrdiff_t top) {
  const Tag tag;
  constexpr int kLanes = hn::MaxLanes(tag);
  const auto place = [&](const Matrix& matrix, int i) {
    return matrix.row(top + i / kVectors) + panel.column + i % kVectors * kLanes;
  };
  hn::Vec<Tag> sums[kRows * kVectors];
#pragma GCC unroll 32
  for (int i = 0; i < kRows * kVectors; ++i) sums[i] = hn::Zero(tag);
  const float* a = panel.a.row(top);
  const float* b = panel.b;
  const float* const end = b + panel.a.columns * kVectors * kLanes;
  do {
#pragma GCC unroll 32
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(tag, a[i / kVectors * panel.a.row_stride]),
                           hn::Load(tag, b + i % kVectors * kLanes), sums[i]);
    }
    a += panel.a.column_stride;
  } while ((b += kVectors * kLanes) != end);
#pragma GCC unroll 32
  for (int i = 0; i < kRows * kVectors; ++i) {
    const auto addend = panel.addend.first ? hn::LoadU(tag, place(panel.addend, i)) : hn::Zero(tag);
    hn::StoreU(hn::Add(sums[i], addend), tag, place(panel.result, i));
  }
}

template <class Tag, int kVectors>
HWY_NOINLINE void multiply_band(const Panel panel, ptrdiff_t row, ptrdiff_t end) {
  for (; row + kTile <= end; row += kTile) multiply_tile<Tag, kVectors, kTile>(panel, row);
  for (; row + 4 <= end; row += 4) multiply_tile<Tag, kVectors, 4>(panel, row);
  for (; row + 2 <= end; row += 2) multiply_tile<Tag, kVectors, 2>(panel, row);
  if (row < end) multiply_tile<Tag, kVectors, 1>(panel, row);
}

template <class Tag, int kVectors>
HWY_INLINE void pack_panel(const Matrix& b, ptrdiff_t column, float* HWY_RESTRICT packed) {
  constexpr int kLanes = hn::MaxLanes(Tag());
  for (ptrdiff_t row = 0; row < b.rows; ++row, packed += kVectors * kLanes) {
    const float* const from = b.row(row) + column * b.column_stride;
    if (b.column_stride == 1) {
      for (int v = 0; v < kVectors; ++v)
        hn::Store(hn::LoadU(Tag(), from + v * kLanes), Tag(), packed + v * kLanes);
    } else {
      for (int i = 0; i < kVectors * kLanes; ++i) packed[i] = from[i * b.column_stride];
    }
  }
}

/// The first band of rows packs each panel of `b` as it comes to it.
template <class Tag, int kVectors>
HWY_INLINE void multiply_panels(Panel& panel, const Matrix& b, float* packed, ptrdiff_t top) {
  constexpr int kColumns = kVectors * hn::MaxLanes(Tag());
  for (; panel.column + kColumns <= b.columns; panel.column += kColumns) {
    if (top == 0) pack_panel<Tag, kVectors>(b, panel.column, packed + panel.column * b.rows);
    panel.b = packed + panel.column * b.rows;
    multiply_band<Tag, kVectors>(panel, top, std::min(top + kBand, panel.a.rows));
  }
}

void multiply(const Matrix& addend, const Matrix& a, const Matrix& b, const Matrix& result) {
  thread_local AlignedVector<float> packed;
  packed.resize(std::max<size_t>(packed.size(), kDepth * b.columns));
  for (ptrdiff_t done = 0; done < b.rows; done += kDepth) {
    const Matrix some_b = b.some_rows(done, std::min(kDepth, b.rows - done));
    const Matrix some_a = a.transposed().some_rows(done, some_b.rows).transposed();
    for (ptrdiff_t top = 0; top < a.rows; top += kBand) {
      Panel panel = {done == 0 ? addend : result, some_a, nullptr, result, 0};
      multiply_panels<WideTag, kPanel>(panel, some_b, packed.data(), top);
      multiply_panels<WideTag, 2>(panel, some_b, packed.data(), top);
      multiply_panels<NarrowTag, 1>(panel, some_b, packed.data(), top);
    }
  }
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(multiply);

void small_product(const Matrix& addend, const Matrix& a, const Matrix& b, const Matrix& result) {
  KALAHA_DISPATCH(multiply)(addend, a, b, result);
}

}  // namespace kalaha
#endif
