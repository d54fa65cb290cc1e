// The integer network's matrix products. Highway includes this once for each instruction set.
#if defined(KALAHA_INTEGER_DENSE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAHA_INTEGER_DENSE_INL_H
#undef KALAHA_INTEGER_DENSE_INL_H
#else
#define KALAHA_INTEGER_DENSE_INL_H
#endif

#include "models/inference/integer_rows-inl.h"
#include "support/aligned_vector.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

/// Vectors of outputs, and positions, whose sums fit in the registers together.
constexpr int kPanel = kLanes == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;
constexpr int kTile = kLanes == 4 ? 4 : 6;

// A *word* is 32 bits: one column's weights for four inputs, which meet those inputs in one
// instruction. A vector holds a word for each of kLanes columns, and a *panel* is kPanel vectors
// side by side. With 4 lanes and panels of 2, `weights_` runs:
//
//                 vector 0      vector 1                   vector 2        vector 3
//   inputs 0-3  [c0 c1 c2 c3] [c4 c5 c6 c7]    then    [c8 c9 c10 c11] [c12 c13 c14 c15]
//   inputs 4-7  [c0 c1 c2 c3] [c4 c5 c6 c7]    the     [c8 c9 c10 c11] [c12 c13 c14 c15]
//   ...              the first panel           next
//
// A *tile* is kTile positions times one panel, so each vector that is loaded serves kTile sums. A
// gate needs column j of both halves of its matrix at once. There kParts is 2, and the vectors
// come from the two halves by turns.

/// A matrix packed in the order in which `multiply` reads it. A `Finish` takes the sums while they
/// are in the registers. It is given a vector from each of its kParts parts of the columns at once.
template <class Products, class Finish>
class Dense {
 public:
  explicit Dense(const QuantisedMatrix& matrix)
      : words_(matrix.rows / 4),
        vectors_(round_up(matrix.columns, kLanes) / kLanes),
        weights_(size_t(words_) * size_t(vectors_) * kLanes),
        starts_(size_t(round_up(words_, kChunk) / kChunk) * size_t(vectors_) * kLanes) {
    for (int first = 0; first < vectors_; first += panel_at(first)) {
      for (int v = first; v < first + panel_at(first); ++v) pack(matrix, first, v);
    }
  }

  HWY_NOINLINE void multiply(const Rounded& input, int count, const Finish finish) const {
    int first = 0;
    for (; first + kPanel <= vectors_; first += kPanel)
      tiles<kTile, kPanel>(input, 0, count, first, finish);
    for (; first < vectors_ && kParts < kPanel; first += kParts)
      tiles<kTile, kParts>(input, 0, count, first, finish);
  }

 private:
  static constexpr int kParts = Finish::kParts;
  /// The words that are summed before `widen`.
  static constexpr int kChunk = (Products::kIsNarrow ? kInputsPerChunk : kMaxWidth) / 4;

  int panel_at(int first) const { return first + kPanel <= vectors_ ? kPanel : kParts; }

  void pack(const QuantisedMatrix& matrix, int first, int vector) {
    const int column = vector % kParts * matrix.columns / kParts + vector / kParts * kLanes;
    const int lanes = std::min(kLanes, matrix.columns - column);
    for (int word = 0; word < words_; ++word) {
      const int8_t* __restrict numbers = &matrix.numbers[4 * word * matrix.columns + column];
      int32_t* __restrict packed =
          &weights_[(first * words_ + word * panel_at(first) + vector - first) * kLanes];
      for (int lane = 0; lane < lanes; ++lane) {
        const auto byte = [&](int i) {
          return uint8_t(numbers[i * matrix.columns + lane]) << 8 * i;
        };
        packed[lane] = byte(0) | byte(1) | byte(2) | byte(3);
      }
      constexpr std::array<int32_t, 4> kZeros = {kZeroInputs};
      int32_t* const start = &starts_[(word / kChunk * vectors_ + vector) * kLanes];
      const Ints excess =
          Products::template add<0>(hn::Zero(IntTag()), kZeros.data(), hn::Load(IntTag(), packed));
      const Ints before = hn::Load(IntTag(), start);
      hn::Store(Products::kIsNarrow ? as_words(hn::Sub(as_shorts(before), as_shorts(excess)))
                                    : hn::Sub(before, excess),
                IntTag(), start);
    }
  }

  /// As many of this size as fit, and then a smaller one.
  template <int kRows, int kVectors>
  HWY_INLINE void tiles(const Rounded& input, ptrdiff_t top, ptrdiff_t end, ptrdiff_t first,
                        const Finish& finish) const {
    for (; top + kRows <= end; top += kRows) {
      multiply_tile<kRows, kVectors>(input, top, first, finish);
      if (kRows < kTile) return;
    }
    if constexpr (kRows > 1) {
      if (top < end) tiles<kRows - 1, kVectors>(input, top, end, first, finish);
    }
  }

  /// Some rows of the input, times a panel.
  template <int kRows, int kVectors>
  HWY_INLINE void multiply_tile(const Rounded& input, ptrdiff_t top, ptrdiff_t first,
                                const Finish& finish) const {
    const IntTag tag;
    const int32_t* inputs = &input.words[top * Rounded::kStride];
    const int32_t* weights = &weights_[first * words_ * kLanes];
    const int32_t* starts = &starts_[first * kLanes];
    Ints sums[kRows][kVectors];
    alignas(64) int32_t earlier[kRows][kVectors][kLanes];
    for (ptrdiff_t left = words_;; left -= kChunk, starts += vectors_ * kLanes) {
      for_each(sums, [&](Ints& sum, int /*row*/, int v)
                         HWY_ATTR { sum = hn::Load(tag, starts + v * kLanes); });
      const int32_t* const end = inputs + std::min<ptrdiff_t>(kChunk, left);
      do {
        add_word<0>(inputs, weights, sums);
        add_word<1>(inputs, weights, sums);
        add_word<2>(inputs, weights, sums);
        add_word<3>(inputs, weights, sums);
        weights += 4 * kVectors * kLanes;
      } while ((inputs += 4) != end);
      if (!Products::kIsNarrow) break;
      for_each(sums,
               [&](Ints& sum, int /*row*/, int /*v*/) HWY_ATTR { sum = Products::widen(sum); });
      if (left < words_) {
        for_each(sums, [&](Ints& sum, int row, int v)
                           HWY_ATTR { sum = hn::Add(sum, hn::Load(tag, earlier[row][v])); });
      }
      if (left <= kChunk) break;
      for_each(sums,
               [&](Ints& sum, int row, int v) HWY_ATTR { hn::Store(sum, tag, earlier[row][v]); });
      asm("" : : "r"(earlier) : "memory");  // Or GCC gives them registers that the sums need.
    }
    for_each(sums, [&](Ints& sum, int row, int v) HWY_ATTR {
      if (v % kParts > 0) return;
      finish(&sum, hn::Set(FloatTag(), input.step(top + row)), top + row,
             (first + v) * (kLanes / kParts));
    });
  }

  template <int kWord, int kRows, int kVectors>
  static HWY_INLINE void add_word(const int32_t* inputs, const int32_t* weights,
                                  Ints (&sums)[kRows][kVectors]) {
    for_each(sums, [&](Ints& sum, int row, int v) HWY_ATTR {
      const Ints some = hn::Load(IntTag(), weights + (kWord * kVectors + v) * kLanes);
      sum = Products::template add<kWord>(sum, inputs + row * Rounded::kStride, some);
    });
  }

  /// Unrolled, so that the sums stay in registers.
  template <int kRows, int kVectors, class Action>
  static HWY_INLINE void for_each(Ints (&sums)[kRows][kVectors], const Action& action) {
#pragma GCC unroll 32
    for (int i = 0; i < kRows * kVectors; ++i)
      action(sums[i / kVectors][i % kVectors], i / kVectors, i % kVectors);
  }

  int words_;
  int vectors_;
  AlignedVector<int32_t> weights_;  ///< Panel by panel, and within a panel word by word.
  AlignedVector<int32_t> starts_;   ///< For each chunk, what takes kZeroInputs out of its sums.
};

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
