// A gated network's weights by name, for its twins and exports. The network itself is defined in
// training/torch/networks/gated.cpp.
#pragma once

#include <span>
#include <vector>

#include "models/encoder.h"
#include "models/model.h"

namespace kalaha {

/// `Part` is how a back end holds one matrix.
template <class Part>
struct Weights {
  struct Block {
    Part in;
    Part bias;
    Part out;
  };

  Part table;
  Part slope;
  std::vector<Block> blocks;
  Part head;
  Part head_bias;
  // These two are empty in a network without doubt.
  Part doubt = {};
  Part doubt_bias = {};
};

/// Names `parts`, which are in the order of `gated_layout`.
template <class Part>
Weights<Part> by_name(const std::vector<Part>& parts, const NetworkShape& shape) {
  const size_t head = 2 + 3 * size_t(shape.blocks);
  Weights<Part> weights = {parts[0], parts[1], {}, parts[head], parts[head + 1]};
  for (size_t first = 2; first < head; first += 3)
    weights.blocks.push_back({parts[first], parts[first + 1], parts[first + 2]});
  if (shape.has_doubt) {
    weights.doubt = parts[head + 2];
    weights.doubt_bias = parts[head + 3];
  }
  return weights;
}

/// Row by row, with a row for each input. A bias has one row.
struct MatrixView {
  std::span<const float> numbers;
  int rows;
  int columns;

  std::vector<float> copy() const { return {numbers.begin(), numbers.end()}; }
};

/// Views of the model's own numbers.
inline Weights<MatrixView> weights_of(const Model& model) {
  std::vector<MatrixView> parts;
  for (const Parameter& part : gated_layout(model.game, model.shape)) {
    parts.push_back(
        {std::span(model.weights).subspan(part.offset, part.size()), part.rows(), part.columns()});
  }
  return by_name(parts, model.shape);
}

}  // namespace kalaha
