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
  std::array<float, kGroup> steps;
};

using QuadTag = hn::CappedTag<float, 4>;

template <class Tag>
HWY_INLINE hn::Vec<QuadTag> add_halves(Tag /*tag*/, hn::Vec<Tag> sums) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return sums;
  } else {
    const hn::Half<Tag> half;
    return add_halves(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
  }
}

/// The squared lengths of a chunk's two bundles, each in two lanes.
HWY_INLINE hn::Vec<QuadTag> squared_bundles(const float* number, const float* end) {
  constexpr int kSums = kWidthStep / kLanes;
  const auto square = [&](int i) HWY_ATTR {
    const Floats numbers = hn::Load(FloatTag(), number + i * kLanes);
    return hn::Mul(numbers, numbers);
  };
  Floats sums[kSums];
  for (int i = 0; i < kSums; ++i) sums[i] = square(i);
  while ((number += kWidthStep) != end) {
    for (int i = 0; i < kSums; ++i) sums[i] = hn::Add(sums[i], square(i));
  }
  for (int half = kSums / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) sums[i] = hn::Add(sums[i], sums[half + i]);
  }
  const auto quad = add_halves(FloatTag(), sums[0]);
  return hn::Add(quad, hn::Shuffle2301(quad));
}

inline HWY_NOINLINE void round_rows(const float* rows, ptrdiff_t count, ptrdiff_t width,
                                    Rounded& into) {
  std::array<float, kGroup> inverses;
  for (ptrdiff_t row = 0; row < count; ++row) {
    auto longest = hn::Zero(QuadTag());
    for (ptrdiff_t first = 0; first < width; first += kInputsPerChunk) {
      const ptrdiff_t last = std::min(width, first + kInputsPerChunk);
      longest =
          hn::Max(longest, squared_bundles(rows + row * width + first, rows + row * width + last));
    }
    into.steps[row] = hn::GetLane(hn::Max(longest, hn::Shuffle1032(longest)));
  }
  for (ptrdiff_t row = 0; row < count; ++row) {
    into.steps[row] = activation_step(into.steps[row]);
    inverses[row] = 1 / into.steps[row];
  }
  for (ptrdiff_t row = 0; row < count; ++row) {
    const Floats inverse = hn::Set(FloatTag(), inverses[row]);
    for (ptrdiff_t word = 0; 4 * word < width; word += kLanes) {
      const float* const from = rows + row * width + 4 * word;
      Floats numbers[4];
      for (size_t i = 0; i < 4; ++i)
        numbers[i] = hn::Mul(hn::Load(FloatTag(), from + i * kLanes), inverse);
      store_inputs(numbers, &into.words[row * Rounded::kStride + word]);
    }
  }
}

/// Finishes a block's first product: relu(a) * b.
inline HWY_NOINLINE void gate_rows(const int32_t* sums, const Rounded& input, const float* bias,
                                   ptrdiff_t count, ptrdiff_t width, float* gated) {
  const FloatTag tag;
  for (ptrdiff_t row = 0; row < count; ++row, sums += 2 * width, gated += width) {
    const Floats step = hn::Set(tag, input.steps[row]);
    const auto half = [&](ptrdiff_t at) HWY_ATTR {
      return hn::MulAdd(hn::ConvertTo(tag, hn::Load(IntTag(), sums + at)), step,
                        hn::Load(tag, bias + at));
    };
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < width; i += kLanes) {
      // A float's sign is that of its bits, and this maximum is a single instruction.
      const Ints relu = hn::Max(hn::BitCast(IntTag(), half(i)), hn::Zero(IntTag()));
      hn::Store(hn::Mul(hn::BitCast(tag, relu), half(width + i)), tag, gated + i);
    }
  }
}

/// Finishes a product by adding it to what `rows` hold.
inline HWY_NOINLINE void add_to_rows(const int32_t* sums, const Rounded& input, const float* scales,
                                     ptrdiff_t count, ptrdiff_t width, float* rows) {
  const FloatTag tag;
  for (ptrdiff_t row = 0; row < count; ++row, sums += width, rows += width) {
    const Floats step = hn::Set(tag, input.steps[row]);
#pragma GCC unroll 2
    for (ptrdiff_t i = 0; i < width; i += kLanes) {
      const Floats product = hn::Mul(hn::ConvertTo(tag, hn::Load(IntTag(), sums + i)), step);
      const Floats scaled = hn::Mul(product, hn::Load(tag, scales + i));
      hn::Store(hn::Add(hn::Load(tag, rows + i), scaled), tag, rows + i);
    }
  }
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
