#include "models/inference/quantise.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/weights.h"

namespace kalaha {
namespace {

/// Keeps a column of zeros from being divided by zero.
constexpr float kTiny = 1e-6F;

/// The nearest whole number, for small numbers. Unlike a cast it is defined for all.
int32_t rounded(float number) {
  constexpr float kShift = 0x1.8p23F;
  return static_cast<int32_t>(std::bit_cast<uint32_t>(number + kShift) -
                              std::bit_cast<uint32_t>(kShift));
}

void raise_to_magnitudes(std::vector<float>& peaks, const float* row) {
  for (size_t i = 0; i < peaks.size(); ++i) peaks[i] = std::max(peaks[i], std::abs(row[i]));
}

/// Besides the limit on each bundle, a weight must fit in a byte. So must the sum of a pair, as x86
/// adds their products with unsigned bytes in a step that saturates.
std::vector<float> column_scales(std::span<const float> weights, int rows, int columns) {
  std::vector<float> peaks(columns, kTiny);
  std::vector squares(bundle_of(rows - 1) + 1, std::vector<float>(columns));
  for (int row = 0; row < rows; row += 2) {
    const float* const pair = &weights[row * columns];
    float* const bundle = squares[bundle_of(row)].data();
    for (int i = 0; i < columns; ++i) {
      const float a = pair[i];
      const float b = pair[columns + i];
      peaks[i] = std::max(std::max(peaks[i], std::abs(a + b)), std::max(std::abs(a), std::abs(b)));
      bundle[i] += a * a + b * b;
    }
  }
  std::vector<float> scales(columns);
  for (const std::vector<float>& bundle : squares) raise_to_magnitudes(scales, bundle.data());
  for (int i = 0; i < columns; ++i)
    scales[i] = std::max(peaks[i] / INT8_MAX, std::sqrt(scales[i]) / kWeightLength);
  return scales;
}

/// A bias counts as a bundle of its own. Otherwise a unit whose weights have decayed to nothing
/// would have huge activations, in its own scale, and leave the others no bits.
QuantisedMatrix quantise_matrix(std::span<const float> weights, int columns,
                                std::span<const float> bias = {}) {
  const int rows = static_cast<int>(weights.size()) / columns;
  std::vector<float> scales = column_scales(weights, rows, columns);
  for (size_t i = 0; i < bias.size(); ++i)
    scales[i] = std::max(scales[i], std::abs(bias[i]) / kWeightLength);
  std::vector<int8_t> numbers(weights.size());
  for (int row = 0; row < rows; ++row) {
    const float* from = &weights[row * columns];
    std::transform(from, from + columns, scales.begin(), &numbers[row * columns],
                   [](float weight, float scale) { return int8_t(rounded(weight / scale)); });
  }
  return {rows, columns, std::move(numbers), std::move(scales)};
}

void quantise_embedding(const Model& model, QuantisedModel& into) {
  const Encoder encoder(model.game, model.shape);
  const int width = model.shape.width;
  const std::vector<float> table = folded_embedding(model);
  std::vector<float> largest_sums(width, kTiny);
  for (int input = 0; input < encoder.inputs(); ++input) {
    std::vector<float> peaks(width);
    for (int row = encoder.first_row(input); row < encoder.first_row(input + 1); ++row) {
      raise_to_magnitudes(peaks, &table[row * width]);
    }
    for (int i = 0; i < width; ++i) largest_sums[i] += peaks[i];
  }
  // Each row's rounding can add up to a half.
  into.table_scale = *std::max_element(largest_sums.begin(), largest_sums.end()) /
                     (INT16_MAX - Encoder::kMaxInputs);
  into.table.resize(table.size());
  std::transform(
      table.begin(), table.end(), into.table.begin(),
      [inverse = 1 / into.table_scale](float entry) { return int16_t(rounded(entry * inverse)); });
}

QuantisedBlock quantise_block(std::span<const float> in, std::vector<float> bias,
                              std::vector<float> out, int width) {
  QuantisedMatrix gates = quantise_matrix(in, 2 * width, bias);
  for (int i = 0; i < 2 * width; ++i) bias[i] /= gates.scales[i];
  // Those products are small, so the rows are scaled up for kTiny's sake and the result back down.
  constexpr float kLift = 0x1p16F;
  const int columns = static_cast<int>(out.size()) / width;
  for (int row = 0; row < width; ++row) {
    const float scale = kLift * gates.scales[row] * gates.scales[width + row];
    for (int i = 0; i < columns; ++i) out[row * columns + i] *= scale;
  }
  QuantisedMatrix mixer = quantise_matrix(out, columns);
  for (float& scale : mixer.scales) scale /= kLift;
  return {std::move(gates), std::move(bias), std::move(mixer)};
}

/// The head and the doubt as one matrix, with the columns that `prediction_in` reads.
std::vector<float> joined(const MatrixView& head, const MatrixView& doubt) {
  const int pits = head.columns - 1;
  std::vector<float> rows;
  for (int row = 0; row < head.rows; ++row) {
    const float* const outputs = &head.numbers[row * head.columns];
    rows.push_back(doubt.numbers.empty() ? 0 : doubt.numbers[row]);
    rows.push_back(kValueScale * outputs[pits]);
    rows.insert(rows.end(), outputs, outputs + pits);
  }
  return rows;
}

std::vector<float> times_head(const MatrixView& out, const std::vector<float>& head, int columns) {
  std::vector<float> product(size_t(out.rows) * columns);
  for (int row = 0; row < out.rows; ++row) {
    float* __restrict const sums = &product[row * columns];
    for (int k = 0; k < out.columns; ++k) {
      for (int i = 0; i < columns; ++i)
        sums[i] += out.numbers[row * out.columns + k] * head[k * columns + i];
    }
  }
  return product;
}

}  // namespace

QuantisedModel quantise(const Model& model) {
  const Weights weights = weights_of(model);
  QuantisedModel quantised = {};
  quantise_embedding(model, quantised);
  const int columns = model.game.rules.pits() + 2;
  const std::vector<float> head = joined(weights.head, weights.doubt);
  for (const auto& block : weights.blocks) {
    const bool is_last = &block == &weights.blocks.back();
    quantised.blocks.push_back(quantise_block(
        block.in.numbers, block.bias.copy(),
        is_last ? times_head(block.out, head, columns) : block.out.copy(), model.shape.width));
  }
  quantised.head = quantise_matrix(head, columns);
  quantised.head_bias = joined(weights.head_bias, weights.doubt_bias);
  quantised.head_bias.resize(kOutputs);
  return quantised;
}

}  // namespace kalaha
