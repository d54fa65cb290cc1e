// What the integer network does between its products. Highway includes this once for each
// instruction set.
//
// Sums of products are whole numbers, and so exact. Between layers the activations are floats,
// which each position rounds to bytes with a step of its own.
#if defined(KALAHA_INTEGER_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAHA_INTEGER_ROWS_INL_H
#undef KALAHA_INTEGER_ROWS_INL_H
#else
#define KALAHA_INTEGER_ROWS_INL_H
#endif

#include "models/inference/byte_products-inl.h"
#include "models/inference/quantise.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

/// Positions that pass through a layer together, while its weights are in the nearest cache.
constexpr int kGroup = 16;
/// For a group's activations. Loops may run on to a multiple of 64 columns, as kMaxWidth is.
constexpr int kGroupRoom = kGroup * kMaxWidth;

constexpr int round_up(int number, int step) { return (number + step - 1) / step * step; }

/// The input of a layer, for a group of positions.
struct Rounded {
  /// The extra cache line keeps the rows from all falling into the same sets of the cache.
  static constexpr ptrdiff_t kStride = kMaxWidth / 4 + 16;

  alignas(64) std::array<int32_t, kGroup * kStride> words;
  /// Each row's step, four times over.
  alignas(64) std::array<float, 4 * kGroup> steps;

  float step(ptrdiff_t row) const { return steps[4 * row]; }
};

/// Rows whose lengths are found together, each in four lanes of a vector.
constexpr int kQuads = kLanes / 4;

/// The squares of a chunk's numbers, added into as many sums as a vector has lanes.
HWY_INLINE Floats sum_squares(const float* number, ptrdiff_t size) {
  constexpr int kSums = kWidthStep / kLanes;
  const auto square = [&](ptrdiff_t at) HWY_ATTR {
    const Floats numbers = hn::Load(FloatTag(), number + at);
    return hn::Mul(numbers, numbers);
  };
  Floats sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = square(i * kLanes);
  for (ptrdiff_t at = kWidthStep; at < size; at += kWidthStep) {
    for (int i = 0; i < kSums; ++i) sums[i] = hn::Add(sums[i], square(at + i * kLanes));
  }
  for (int half = kSums / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) sums[i] = hn::Add(sums[i], sums[half + i]);
  }
  return sums[0];
}

/// Goes on halving the sums of several rows, which then share a vector in their order.
template <int kRows>
HWY_INLINE Floats fold_squares(const float* row, ptrdiff_t stride, ptrdiff_t size) {
  if constexpr (kRows == 1) {
    return sum_squares(row, size);
  } else {
    const Floats even = fold_squares<kRows / 2>(row, 2 * stride, size);
    const Floats odd = fold_squares<kRows / 2>(row + stride, 2 * stride, size);
    if constexpr (kRows == 2) {
      return hn::Add(hn::ConcatLowerLower(FloatTag(), odd, even),
                     hn::ConcatUpperUpper(FloatTag(), odd, even));
    } else {
      return hn::Add(hn::OddEvenBlocks(odd, even),
                     hn::SwapAdjacentBlocks(hn::OddEvenBlocks(even, odd)));
    }
  }
}

/// `activation_step`, in each lane.
HWY_INLINE Floats steps_of(Floats squared_lengths) {
  const FloatTag tag;
  const Floats least =
      hn::Add(hn::Mul(hn::Sqrt(squared_lengths), hn::Set(tag, 1 / kActivationLength)),
              hn::Set(tag, kSmallestStep));
  const Ints other = hn::Set(IntTag(), kDroppedStepBits);
  return hn::BitCast(tag, hn::AndNot(other, hn::Add(hn::BitCast(IntTag(), least), other)));
}

HWY_INLINE void round_rows_inline(const float* rows, ptrdiff_t count, ptrdiff_t width,
                                  Rounded& into) {
  const FloatTag tag;
  alignas(64) std::array<float, 4 * kGroup> inverses;
  for (ptrdiff_t row = 0; row < count; row += kQuads) {
    Floats longest = hn::Zero(tag);
    for (ptrdiff_t first = 0; first < width; first += kInputsPerChunk) {
      const Floats quads = fold_squares<kQuads>(
          rows + row * width + first, width, std::min<ptrdiff_t>(kInputsPerChunk, width - first));
      const Floats bundles = hn::Add(quads, hn::Shuffle2301(quads));
      longest = first == 0 ? bundles : hn::Max(longest, bundles);
    }
    const Floats steps = steps_of(hn::Max(longest, hn::Shuffle1032(longest)));
    hn::Store(steps, tag, &into.steps[4 * row]);
    hn::Store(hn::Div(hn::Set(tag, 1), steps), tag, &inverses[4 * row]);
  }
  for (ptrdiff_t row = 0; row < count; ++row) {
    const Floats inverse = hn::Set(tag, inverses[4 * row]);
    for (ptrdiff_t word = 0; 4 * word < width; word += kLanes) {
      const float* const from = rows + row * width + 4 * word;
      Floats numbers[4];
      for (size_t i = 0; i < 4; ++i)
        numbers[i] = hn::Mul(hn::Load(tag, from + i * kLanes), inverse);
      store_inputs(numbers, &into.words[row * Rounded::kStride + word]);
    }
  }
}

inline HWY_NOINLINE void round_rows(const float* rows, ptrdiff_t count, ptrdiff_t width,
                                    Rounded& into) {
  // The loops are short, so it pays to unroll them for the usual width.
  constexpr int kUsualWidth = 64;
  if (width == kUsualWidth) {
    round_rows_inline(rows, count, kUsualWidth, into);
  } else {
    round_rows_inline(rows, count, width, into);
  }
}

/// Finishes a block's first product: relu(a) * b.
struct Gate {
  static constexpr int kParts = 2;
  const float* bias;
  float* gated;
  ptrdiff_t width;

  HWY_INLINE void operator()(const Ints* sums, Floats step, ptrdiff_t row, ptrdiff_t column) const {
    const FloatTag tag;
    const Floats a = hn::MulAdd(hn::ConvertTo(tag, sums[0]), step, hn::Load(tag, bias + column));
    const Floats b =
        hn::MulAdd(hn::ConvertTo(tag, sums[1]), step, hn::Load(tag, bias + width + column));
    // A float's sign is that of its bits, and this maximum is a single instruction.
    const Ints relu = hn::Max(hn::BitCast(IntTag(), a), hn::Zero(IntTag()));
    hn::Store(hn::Mul(hn::BitCast(tag, relu), b), tag, gated + row * width + column);
  }
};

/// Finishes a product by adding it to what `rows` hold.
struct AddToRows {
  static constexpr int kParts = 1;
  const float* scales;
  float* rows;
  ptrdiff_t width;

  HWY_INLINE void operator()(const Ints* sums, Floats step, ptrdiff_t row, ptrdiff_t column) const {
    const FloatTag tag;
    float* const place = rows + row * width + column;
    const Floats product = hn::Mul(hn::ConvertTo(tag, sums[0]), step);
    const Floats scaled = hn::Mul(product, hn::Load(tag, scales + column));
    hn::Store(hn::Add(hn::Load(tag, place), scaled), tag, place);
  }
};

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
