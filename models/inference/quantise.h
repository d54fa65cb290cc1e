// A model's weights as small whole numbers, in no processor's layout.
//
// Most processors multiply bytes fastest if they may keep the sums in 16 bits. So the inputs of a
// product fall into bundles: in each chunk of them, the even pairs and the odd pairs. Weights and
// activations are scaled by the Euclidean length of their longest bundle, and by Cauchy-Schwarz no
// bundle's sum of products can then overflow.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "models/encoder.h"
#include "models/network.h"

namespace kalaha {

/// The head's columns are the doubt, the value in stones, and then the logits. In that order, a
/// board of up to six pits needs only eight. This is room for any board, in whole vectors.
constexpr int kOutputs = 16;

inline Prediction prediction_in(const float* outputs) {
  Prediction prediction;
  std::memcpy(&prediction.logits, outputs + 2, sizeof(prediction.logits));
  prediction.value = outputs[1];
  prediction.log_doubt = outputs[0];
  return prediction;
}

constexpr int kInputsPerChunk = 128;
constexpr int bundle_of(int input) { return input / kInputsPerChunk * 2 + input / 2 % 2; }

constexpr float kActivationLength = 127;
constexpr float kWeightLength = 246;
/// Rounding moves each number by up to a half, and so a bundle by this.
constexpr float kRoundingLength = 4;
static_assert(4 * kRoundingLength * kRoundingLength >= kInputsPerChunk / 2.0F);
static_assert((kActivationLength + kRoundingLength) * (kWeightLength + kRoundingLength) <
              INT16_MAX);

constexpr float kSmallestStep = 1e-12F;
constexpr int32_t kDroppedStepBits = (1 << 20) - 1;

/// What one unit of a position's rounded activations stands for, given the squared length of their
/// longest bundle. It has only four significant bits, so its product with a sum is exact, whether
/// or not the processor fuses that with an addition.
inline float activation_step(float squared_length) {
  const float least = std::sqrt(squared_length) * (1 / kActivationLength) + kSmallestStep;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(least) + kDroppedStepBits) &
                              ~kDroppedStepBits);
}

/// weight = `numbers`, row by row, times its column's scale.
struct QuantisedMatrix {
  int rows;
  int columns;
  std::vector<int8_t> numbers;
  std::vector<float> scales;
};

/// The scales of `in` are folded into `bias` and into the rows of `out`, so nothing applies them.
struct QuantisedBlock {
  QuantisedMatrix in;
  std::vector<float> bias;
  QuantisedMatrix out;
};

struct QuantisedModel {
  /// The embedding with its slopes folded in. No sum of one row for each input overflows.
  std::vector<int16_t> table;
  float table_scale;
  /// Only the head reads what the last block adds. So that block's `out` is multiplied by the head
  /// beforehand and adds to the head's outputs, and the head itself reads that block's input.
  std::vector<QuantisedBlock> blocks;
  QuantisedMatrix head;
  std::vector<float> head_bias;
};

/// Gives the same numbers on every processor.
QuantisedModel quantise(const Model& model);

/// What `integer_network` computes, a number at a time.
std::shared_ptr<const Network> plain_integer_network(const Model& model);

}  // namespace kalaha
