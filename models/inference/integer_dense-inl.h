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
/// A matrix packed in the order in which `multiply` reads it.
template <class Products>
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

  /// Writes `count` rows of sums, each a whole number of vectors.
  HWY_NOINLINE void multiply(const Rounded& input, int count, int32_t* sums) const {
    int first = 0;
    for (; first + kPanel <= vectors_; first += kPanel) panel<kPanel>(input, count, first, sums);
    for (; first < vectors_; ++first) panel<1>(input, count, first, sums);
  }

 private:
  /// The words that are summed before `widen`.
  static constexpr int kChunk = (Products::kIsNarrow ? kInputsPerChunk : kMaxWidth) / 4;

  int panel_at(int first) const { return first + kPanel <= vectors_ ? kPanel : 1; }

  void pack(const QuantisedMatrix& matrix, int first, int vector) {
    const int lanes = std::min(kLanes, matrix.columns - vector * kLanes);
    for (int word = 0; word < words_; ++word) {
      const int8_t* __restrict numbers =
          &matrix.numbers[4 * word * matrix.columns + vector * kLanes];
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

  /// A piece of the work: some rows of the input, times a chunk of a panel.
  struct Tile {
    const int32_t* inputs;
    ptrdiff_t words;
    const int32_t* weights;
    const int32_t* starts;
    int32_t* sums;
    ptrdiff_t stride;
    bool adds;
  };

  template <int kVectors>
  HWY_INLINE void panel(const Rounded& input, int count, ptrdiff_t first, int32_t* sums) const {
    for (ptrdiff_t word = 0; word < words_; word += kChunk) {
      const Tile tile = {&input.words[word],
                         std::min<ptrdiff_t>(kChunk, words_ - word),
                         &weights_[(first * words_ + word * kVectors) * kLanes],
                         &starts_[(word / kChunk * vectors_ + first) * kLanes],
                         sums + first * kLanes,
                         vectors_ * kLanes,
                         Products::kIsNarrow && word > 0};
      tiles<kTile, kVectors>(tile, count);
    }
  }

  /// As many of this size as fit, and then a smaller one.
  template <int kRows, int kVectors>
  static HWY_INLINE void tiles(Tile tile, int count) {
    for (; count >= kRows; count -= kRows) {
      multiply_tile<kRows, kVectors>(tile);
      if (kRows < kTile) return;
      tile.inputs += kRows * Rounded::kStride;
      tile.sums += kRows * tile.stride;
    }
    if constexpr (kRows > 1) {
      if (count > 0) tiles<kRows - 1, kVectors>(tile, count);
    }
  }

  template <int kRows, int kVectors>
  static HWY_INLINE void multiply_tile(const Tile& tile) {
    const IntTag tag;
    Ints sums[kRows][kVectors];
    for_each(sums, [&](Ints& sum, int /*row*/, int v)
                       HWY_ATTR { sum = hn::Load(tag, tile.starts + v * kLanes); });
    const int32_t* weights = tile.weights;
    const int32_t* inputs = tile.inputs;
    do {
      add_word<0>(inputs, weights, sums);
      add_word<1>(inputs, weights, sums);
      add_word<2>(inputs, weights, sums);
      add_word<3>(inputs, weights, sums);
      weights += 4 * kVectors * kLanes;
    } while ((inputs += 4) != tile.inputs + tile.words);
    for_each(sums, [&](Ints& sum, int row, int v) HWY_ATTR {
      int32_t* const place = tile.sums + row * tile.stride + v * kLanes;
      const Ints wide = Products::widen(sum);
      hn::Store(tile.adds ? hn::Add(wide, hn::Load(tag, place)) : wide, tag, place);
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
