// How each kind of processor multiplies bytes: all that the integer network knows of instruction
// sets. Highway includes this once for each.
//
// A lane is a word of four bytes. `Products::add<k>` multiplies word k of an input, in every lane,
// with a vector of weights, and adds the four products to the lane's sum. A narrow sum is two of 16
// bits, one for each pair of bytes, and `widen` must add them before they hold more than a bundle.
#if defined(KALAHA_BYTE_PRODUCTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KALAHA_BYTE_PRODUCTS_INL_H
#undef KALAHA_BYTE_PRODUCTS_INL_H
#else
#define KALAHA_BYTE_PRODUCTS_INL_H
#endif

#include <hwy/highway.h>

#include "models/shape.h"

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kWidthStep>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ShortTag = hn::Repartition<int16_t, IntTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Shorts = hn::Vec<ShortTag>;
constexpr int kLanes = hn::MaxLanes(FloatTag());

HWY_INLINE Shorts as_shorts(Ints words) { return hn::BitCast(ShortTag(), words); }
HWY_INLINE Ints as_words(Shorts shorts) { return hn::BitCast(IntTag(), shorts); }

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2

#undef KALAHA_X86
#if HWY_TARGET == HWY_AVX2
#define KALAHA_X86(name) _mm256_##name
#else
#define KALAHA_X86(name) _mm512_##name
#endif

/// These instructions want unsigned inputs, so 128 is added to each byte.
constexpr int32_t kZeroInputs = std::bit_cast<int32_t>(0x8080'8080);

/// Four vectors of small numbers, rounded to bytes.
HWY_INLINE void store_inputs(const Floats (&numbers)[4], int32_t* words) {
  const auto shorts = [&](int i) HWY_ATTR {
    return KALAHA_X86(packs_epi32)(KALAHA_X86(cvtps_epi32)(numbers[i].raw),
                                   KALAHA_X86(cvtps_epi32)(numbers[i + 1].raw));
  };
  const Ints bytes = {KALAHA_X86(packs_epi16)(shorts(0), shorts(2))};
  // Packing keeps to blocks of 128 bits, which leaves the words out of order.
  static constexpr auto kPlaces = [] {
    std::array<int32_t, kLanes> places = {};
    for (int i = 0; i < kLanes; ++i) places[i] = i % (kLanes / 4) * 4 + i / (kLanes / 4);
    return places;
  }();
  const Ints ordered = hn::TableLookupLanes(bytes, hn::SetTableIndices(IntTag(), kPlaces.data()));
  hn::StoreU(hn::Xor(ordered, hn::Set(IntTag(), kZeroInputs)), IntTag(), words);
}

struct NarrowProducts {
  static constexpr bool kIsNarrow = true;

  template <int kWord>
  static HWY_INLINE Ints add(Ints sums, const int32_t* inputs, Ints weights) {
    const Ints word = hn::Set(IntTag(), inputs[kWord]);
    Ints pairs;
    // In assembly, or GCC reorders the additions until the sums no longer fit in the registers.
    asm("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0"
        : "+v"(sums.raw), "=&v"(pairs.raw)
        : "v"(word.raw), "v"(weights.raw));
    return sums;
  }
  static HWY_INLINE Ints widen(Ints sums) {
    return {KALAHA_X86(madd_epi16)(sums.raw, hn::Set(ShortTag(), 1).raw)};
  }
};

/// VNNI. In assembly, since the compiler would use it anywhere in a function that allowed it.
struct DotProducts {
  static constexpr bool kIsNarrow = false;

  template <int kWord>
  static HWY_INLINE Ints add(Ints sums, const int32_t* inputs, Ints weights) {
    const Ints word = hn::Set(IntTag(), inputs[kWord]);
#if HWY_TARGET == HWY_AVX2
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.raw) : "x"(word.raw), "x"(weights.raw));
#else
    asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(word.raw), "v"(weights.raw));
#endif
    return sums;
  }
  static HWY_INLINE Ints widen(Ints sums) { return sums; }
};

#else

constexpr int32_t kZeroInputs = 0;

HWY_INLINE void store_inputs(const Floats (&numbers)[4], int32_t* words) {
  const hn::Rebind<int8_t, IntTag> bytes;
  for (int i = 0; i < 4; ++i)
    hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(numbers[i])), bytes,
               reinterpret_cast<int8_t*>(words) + i * kLanes);
}

/// For any processor: the even bytes and the odd ones, each multiplied as 16-bit numbers.
struct NarrowProducts {
  static constexpr bool kIsNarrow = true;

  template <int kWord>
  static HWY_INLINE Ints add(Ints sums, const int32_t* inputs, Ints weights) {
    const Shorts a = as_shorts(hn::Set(IntTag(), inputs[kWord]));
    const Shorts b = as_shorts(weights);
    const Shorts some = hn::Add(as_shorts(sums), hn::Mul(even_bytes(a), even_bytes(b)));
    return as_words(hn::Add(some, hn::Mul(hn::ShiftRight<8>(a), hn::ShiftRight<8>(b))));
  }
  static HWY_INLINE Ints widen(Ints sums) {
    return hn::Add(hn::ShiftRight<16>(sums), hn::ShiftRight<16>(hn::ShiftLeft<16>(sums)));
  }
  static HWY_INLINE Shorts even_bytes(Shorts pairs) {
    return hn::ShiftRight<8>(hn::ShiftLeft<8>(pairs));
  }
};

#if HWY_ARCH_ARM_A64 && HWY_TARGET != HWY_EMU128
/// In assembly, since Highway has it only together with bfloat16, which many such processors lack.
struct DotProducts {
  static constexpr bool kIsNarrow = false;

  template <int kWord>
  static HWY_INLINE Ints add(Ints sums, const int32_t* inputs, Ints weights) {
    const Ints words = hn::LoadU(IntTag(), inputs);
    asm(
#ifndef __ARM_FEATURE_DOTPROD
        ".arch armv8.3-a+crypto+fp16+dotprod\n\t"
#endif
        "sdot %0.4s, %1.16b, %2.4b[%c3]"
        : "+w"(sums.raw)
        : "w"(weights.raw), "w"(words.raw), "i"(kWord));
    return sums;
  }
  static HWY_INLINE Ints widen(Ints sums) { return sums; }
};
#else
using DotProducts = NarrowProducts;
#endif

#endif

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
