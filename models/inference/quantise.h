// A model's weights as small whole numbers, in no processor's layout.
#pragma once

#include <cstdint>
#include <vector>

#include "models/model.h"

namespace kalaha {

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
  std::vector<QuantisedBlock> blocks;
  /// The head has the layout and the units of a Prediction.
  QuantisedMatrix head;
  std::vector<float> head_bias;
};

/// Gives the same numbers on every processor.
QuantisedModel quantise(const Model& model);

}  // namespace kalaha
