// Arithmetic on all of a node's moves at once, with the same result on every processor.
#pragma once

#include <Eigen/Core>
#include <bit>
#include <cstring>
#include <numbers>

#include "agents/search/search.h"

namespace kalaha {

/// A number for each pit, padded to fill a vector register.
using PitVector = Eigen::Array<float, 8, 1>;

/// The logit of an illegal move. Finite, so that no arithmetic on it gives NaN.
constexpr float kIllegal = -1e9F;

/// 1 for the pits in a set of moves, and 0 for the others.
inline PitVector indicator(unsigned moves) {
  static constexpr auto kRows = [] {
    std::array<std::array<float, 8>, 1 << kMaxPits> rows = {};
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t pit = 0; pit < 8; ++pit) rows[row][pit] = static_cast<float>(row >> pit & 1);
    }
    return rows;
  }();
  return PitVector::Map(kRows[moves].data());
}

/// Each score carries its pit in its last three bits, so that one maximum finds both.
inline int argmax(PitVector scores) {
  scores += 1e-30F;  // Those bits would make a zero subnormal, which some programs flush away.
#pragma GCC unroll 1
  for (unsigned pit = 0; pit < 8; ++pit) {
    scores[pit] = std::bit_cast<float>((std::bit_cast<uint32_t>(scores[pit]) & ~7U) | pit);
  }
  return static_cast<int>(std::bit_cast<uint32_t>(scores.maxCoeff()) & 7);
}

/// A float's bits are its logarithm, with straight lines between the powers of two. Unlike the
/// library's, this is the same on every processor.
inline float rough_log(float number) {
  return static_cast<float>(std::bit_cast<int32_t>(number) - 0x3f80'0000) *
         (std::numbers::ln2_v<float> * 0x1p-23F);
}

/// Its inverse, for powers within ±80.
inline float rough_exp(float power) {
  return std::bit_cast<float>(
      static_cast<int32_t>(power * (std::numbers::log2e_v<float> * 0x1p23F)) + 0x3f80'0000);
}

inline PitVector rough_log(PitVector numbers) {
#pragma GCC unroll 1
  for (int pit = 0; pit < 8; ++pit) numbers[pit] = rough_log(numbers[pit]);
  return numbers;
}

inline PitVector rough_exp(PitVector powers) {
#pragma GCC unroll 1
  for (int pit = 0; pit < 8; ++pit) powers[pit] = rough_exp(powers[pit]);
  return powers;
}

/// In one order, where Eigen's depends on the size of the processor's vectors.
inline float sum_of(const PitVector& x) {
  const Eigen::Array4f half = x.head<4>() + x.tail<4>();
  return (half[0] + half[2]) + (half[1] + half[3]);
}

inline PitVector softmax(const PitVector& logits) {
  // The floor keeps the exponentials out of the slow subnormal range.
  const PitVector weights = (logits - logits.maxCoeff()).max(-60.0F).exp();
  return weights / sum_of(weights);
}

/// Added to scores, this leaves only `moves` in the running.
inline PitVector only(Moves moves) { return (1 - indicator(moves.mask())) * kIllegal; }

/// One load takes the logits and the value, which lands in the lane that no pit has. There kIllegal
/// drowns it.
inline PitVector logits_of(const Prediction& prediction, Moves moves) {
  PitVector lanes;
  std::memcpy(lanes.data(), &prediction, sizeof(lanes));
  return lanes + only(moves);
}

}  // namespace kalaha
