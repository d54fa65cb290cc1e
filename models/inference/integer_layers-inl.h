// The integer network's matrix products. Highway includes this once for each instruction set.
//
// Sums of products are whole numbers, and so exact. Between layers the activations are floats,
// which each position rounds to bytes with a step of its own. Steps are powers of two, so
// multiplying by one is exact, and it makes no difference whether the processor fuses that with an
// addition.
#if defined(KALAHA_INTEGER_LAYERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAHA_INTEGER_LAYERS_INL_H
#undef KALAHA_INTEGER_LAYERS_INL_H
#else
#define KALAHA_INTEGER_LAYERS_INL_H
#endif

#include <hwy/highway.h>

#include <bit>

#include "models/inference/quantise.h"
#include "support/aligned_vector.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kWidthStep>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
constexpr int kLanes = hn::MaxLanes(FloatTag());

// A lane is a word of four bytes where one instruction sums their products, and otherwise of two
// 16-bit numbers. Of a row of n words, word k holds the inputs k, k + n, and so on.
#if (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL && (HWY_MAJOR > 1 || HWY_MINOR > 0)) || \
    (defined(HWY_NEON_BF16) && HWY_TARGET == HWY_NEON_BF16)
constexpr int kPerWord = 4;
HWY_INLINE Ints add_products(Ints sums, Ints inputs, Ints weights) {
  return hn::SumOfMulQuadAccumulate(IntTag(),
                                    hn::BitCast(hn::Repartition<uint8_t, IntTag>(), inputs),
                                    hn::BitCast(hn::Repartition<int8_t, IntTag>(), weights), sums);
}
#else
constexpr int kPerWord = 2;
HWY_INLINE Ints add_products(Ints sums, Ints inputs, Ints weights) {
  const hn::Repartition<int16_t, IntTag> halves;
  Ints more = hn::Zero(IntTag());
  const Ints some = hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(halves, inputs),
                                                  hn::BitCast(halves, weights), more, more);
  return hn::Add(sums, hn::RearrangeToOddPlusEven(some, more));
}
#endif
constexpr int kBitsPerNumber = 32 / kPerWord;

/// The dot-product instructions want unsigned inputs, so this is added to each.
constexpr int kInputOffset = 128;
/// Vectors of outputs, and positions, whose sums fit in the registers together.
constexpr int kPanel = kLanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int kTile = 4;
/// Positions that pass through a layer together, while its weights are in the nearest cache.
constexpr int kGroup = 32;

constexpr int round_up(int number, int step) { return (number + step - 1) / step * step; }

/// The input of a layer, for a group of positions.
struct Rounded {
  alignas(64) std::array<int32_t, kGroup * kMaxWidth / kPerWord> words;
  std::array<float, kGroup> steps;
};

constexpr int words_stride(int width) { return round_up(width / kPerWord, kLanes); }

/// The magnitudes of `kRows` rows, folded into one vector in which each row has as many lanes.
template <int kRows>
HWY_INLINE Floats fold_magnitudes(const float* rows, ptrdiff_t width) {
  const FloatTag tag;
  if constexpr (kRows == 1) {
    Floats peak = hn::Abs(hn::Load(tag, rows));
    for (ptrdiff_t i = kLanes; i < width; i += kLanes)
      peak = hn::Max(peak, hn::Abs(hn::Load(tag, rows + i)));
    return peak;
  } else {
    const Floats low = fold_magnitudes<kRows / 2>(rows, width);
    const Floats high = fold_magnitudes<kRows / 2>(rows + kRows / 2 * width, width);
    return hn::Max(hn::ConcatEven(tag, high, low), hn::ConcatOdd(tag, high, low));
  }
}

/// Rounds `count` rows of activations. Reads up to a vector past the last row.
HWY_INLINE void round_rows(const float* rows, ptrdiff_t count, ptrdiff_t width, Rounded& into) {
  const FloatTag tag;
  std::array<float, kGroup> peaks = {};
  ptrdiff_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
    hn::StoreU(fold_magnitudes<kLanes>(rows + done * width, width), tag, &peaks[done]);
  }
  for (; done < count; ++done) {
    peaks[done] = hn::GetLane(hn::MaxOfLanes(tag, fold_magnitudes<1>(rows + done * width, width)));
  }
  std::array<float, kGroup> inverses;
  for (int row = 0; row < kGroup; ++row) {
    // The smallest power of two of which the peak is at most 127.
    const uint32_t step = std::bit_cast<uint32_t>(peaks[row] * (1.01F / 64) + 1e-12F) & 0x7f80'0000;
    into.steps[row] = std::bit_cast<float>(step);
    inverses[row] = std::bit_cast<float>(0x7f00'0000 - step);
  }
  // Adding 2^23 leaves the rounded number in the float's lowest bits.
  const Floats shift = hn::Set(tag, 0x1p23F + kInputOffset);
  const ptrdiff_t words = width / kPerWord;
  const ptrdiff_t stride = words_stride(static_cast<int>(width));
  for (ptrdiff_t row = 0; row < count; ++row) {
    const Floats inverse = hn::Set(tag, inverses[row]);
    for (ptrdiff_t k = 0; k < words; k += kLanes) {
      const auto part = [&](int n) HWY_ATTR {
        const Floats numbers = hn::LoadU(tag, rows + row * width + n * words + k);
        return hn::BitCast(IntTag(), hn::MulAdd(numbers, inverse, shift));
      };
      Ints word =
          hn::OrAnd(hn::ShiftLeft<kBitsPerNumber>(part(1)), part(0), hn::Set(IntTag(), 255));
      if constexpr (kPerWord == 4) {
        word = hn::Or3(word, hn::ShiftLeft<16>(part(2)), hn::ShiftLeft<24>(part(3)));
      }
      hn::Store(word, IntTag(), &into.words[row * stride + k]);
    }
  }
}

/// A matrix packed in the order in which `apply` reads it.
class Dense {
 public:
  /// With `paired`, the vectors of outputs come from the two halves of the columns in turn.
  Dense(const QuantisedMatrix& matrix, bool paired)
      : words_(matrix.rows / kPerWord),
        stride_(words_stride(matrix.rows)),
        vectors_(round_up(matrix.columns, kLanes) / kLanes),
        weights_(size_t(words_) * size_t(vectors_) * kLanes),
        offsets_(size_t(vectors_) * kLanes) {
    for (int first = 0; first < vectors_; first += panel_at(first)) {
      for (int v = first; v < first + panel_at(first); ++v) {
        const int column = paired ? v / 2 * kLanes + v % 2 * matrix.columns / 2 : v * kLanes;
        pack(matrix, column, first, v);
      }
    }
  }

  /// Calls `finish(row, vector, sums)` with each panel of sums, which starts at that vector.
  template <class Finish>
  HWY_INLINE void apply(const Rounded& input, int count, const Finish& finish) const {
    int first = 0;
    for (; first + kPanel <= vectors_; first += kPanel) panel<kPanel>(input, count, first, finish);
    for (; first + 2 <= vectors_; first += 2) panel<2>(input, count, first, finish);
    if (first < vectors_) panel<1>(input, count, first, finish);
  }

 private:
  int panel_at(int first) const {
    return static_cast<int>(std::bit_floor(unsigned(std::min(kPanel, vectors_ - first))));
  }

  void pack(const QuantisedMatrix& matrix, int column, int first, int vector) {
    const int lanes = std::min(kLanes, matrix.columns - column);
    int32_t* __restrict offsets = &offsets_[vector * kLanes];
    for (int row = 0; row < matrix.rows; ++row) {
      const int8_t* __restrict numbers = &matrix.numbers[row * matrix.columns + column];
      int32_t* __restrict words =
          &weights_[(first * words_ + row % words_ * panel_at(first) + vector - first) * kLanes];
      const int shift = row / words_ * kBitsPerNumber;
      for (int lane = 0; lane < lanes; ++lane) {
        words[lane] |= (numbers[lane] & ((1 << kBitsPerNumber) - 1)) << shift;
        offsets[lane] -= kInputOffset * numbers[lane];
      }
    }
  }

  template <int kVectors, class Finish>
  HWY_INLINE void panel(const Rounded& input, int count, ptrdiff_t first,
                        const Finish& finish) const {
    ptrdiff_t row = 0;
    for (; row + kTile <= count; row += kTile) tile<kTile, kVectors>(input, row, first, finish);
    for (; row < count; ++row) tile<1, kVectors>(input, row, first, finish);
  }

  template <int kRows, int kVectors, class Finish>
  HWY_INLINE void tile(const Rounded& input, ptrdiff_t top, ptrdiff_t first,
                       const Finish& finish) const {
    Ints sums[kRows][kVectors];
#pragma GCC unroll 16
    for (int i = 0; i < kRows * kVectors; ++i) {
      sums[i / kVectors][i % kVectors] =
          hn::Load(IntTag(), &offsets_[(first + i % kVectors) * kLanes]);
    }
    const int32_t* weights = &weights_[first * words_ * kLanes];
    const int32_t* word = &input.words[top * stride_];
    const int32_t* const end = word + words_;
    do {
#pragma GCC unroll 16
      for (int i = 0; i < kRows * kVectors; ++i) {
        Ints& sum = sums[i / kVectors][i % kVectors];
        sum = add_products(sum, hn::Set(IntTag(), word[i / kVectors * stride_]),
                           hn::Load(IntTag(), weights + i % kVectors * kLanes));
      }
      weights += kVectors * kLanes;
    } while (++word != end);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) finish(top + row, first, sums[row]);
  }

  int words_;
  ptrdiff_t stride_;
  int vectors_;
  AlignedVector<int32_t> weights_;  ///< Panel by panel, and within a panel word by word.
  AlignedVector<int32_t> offsets_;  ///< What takes kInputOffset out of each sum again.
};

/// Finishes a block's first product: relu(a) * b.
struct Gate {
  const Rounded& input;
  const float* bias;
  float* output;
  ptrdiff_t width;

  template <int kVectors>
  HWY_INLINE void operator()(ptrdiff_t row, ptrdiff_t first, const Ints (&sums)[kVectors]) const {
    const FloatTag tag;
    const Floats step = hn::Set(tag, input.steps[row]);
    for (int v = 0; v + 1 < kVectors; v += 2) {
      const ptrdiff_t at = (first + v) * (kLanes / 2);
      const Floats a = hn::MulAdd(hn::ConvertTo(tag, sums[v]), step, hn::LoadU(tag, bias + at));
      const Floats b =
          hn::MulAdd(hn::ConvertTo(tag, sums[v + 1]), step, hn::LoadU(tag, bias + width + at));
      // A float's sign is that of its bits, and this maximum is a single instruction.
      const Floats relu = hn::BitCast(tag, hn::Max(hn::BitCast(IntTag(), a), hn::Zero(IntTag())));
      hn::Store(hn::Mul(relu, b), tag, output + row * width + at);
    }
  }
};

/// Finishes a product by adding it to what `output` holds.
struct Accumulate {
  const Rounded& input;
  const float* scales;
  float* output;
  ptrdiff_t width;

  template <int kVectors>
  HWY_INLINE void operator()(ptrdiff_t row, ptrdiff_t first, const Ints (&sums)[kVectors]) const {
    const FloatTag tag;
    const Floats step = hn::Set(tag, input.steps[row]);
    for (int v = 0; v < kVectors; ++v) {
      const ptrdiff_t at = (first + v) * kLanes;
      float* const sum = output + row * width + at;
      const Floats scaled = hn::Mul(hn::ConvertTo(tag, sums[v]), hn::LoadU(tag, scales + at));
      hn::Store(hn::MulAdd(scaled, step, hn::Load(tag, sum)), tag, sum);
    }
  }
};

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
