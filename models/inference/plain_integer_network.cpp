// The forward pass in whole numbers, plainly. integer_network.cpp gives the same bits fast.
#include "models/inference/quantise.h"

namespace kalaha {
namespace {

using Row = std::vector<float>;

/// activation = `numbers` times `step`.
struct RoundedRow {
  std::vector<int> numbers;
  float step;
};

/// The squares are added in the order that suits vectors of any size: 16 running sums, halved
/// twice.
float longest_bundle_squared(const Row& row) {
  float longest = 0;
  for (size_t first = 0; first < row.size(); first += kInputsPerChunk) {
    std::array<float, 16> sums = {};
    for (size_t i = first; i < std::min(row.size(), first + kInputsPerChunk); ++i)
      sums[i % 16] += row[i] * row[i];
    for (const int half : {8, 4}) {
      for (int i = 0; i < half; ++i) sums[i] += sums[half + i];
    }
    longest = std::max({longest, sums[0] + sums[1], sums[2] + sums[3]});
  }
  return longest;
}

RoundedRow round_row(const Row& row) {
  RoundedRow rounded = {{}, activation_step(longest_bundle_squared(row))};
  for (const float number : row)
    rounded.numbers.push_back(static_cast<int>(std::lrint(number * (1 / rounded.step))));
  return rounded;
}

/// Without the column's scale.
float product(const RoundedRow& input, const QuantisedMatrix& matrix, int column) {
  int sum = 0;
  for (int i = 0; i < matrix.rows; ++i)
    sum += input.numbers[i] * matrix.numbers[i * matrix.columns + column];
  return static_cast<float>(sum) * input.step;
}

void add_product(const RoundedRow& input, const QuantisedMatrix& matrix, Row& output) {
  for (int i = 0; i < matrix.columns; ++i)
    output[i] += product(input, matrix, i) * matrix.scales[i];
}

class PlainIntegerNetwork : public Network {
 public:
  explicit PlainIntegerNetwork(const Model& model)
      : Network(model),
        encoder_(model.game, model.shape),
        width_(model.shape.width),
        model_(quantise(model)) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < positions.size(); ++i) predictions[i] = predict(positions[i]);
  }

 private:
  Prediction predict(Position position) const {
    Row hidden = embed(position);
    Row outputs = model_.head_bias;
    for (const QuantisedBlock& block : model_.blocks) {
      const bool is_last = &block == &model_.blocks.back();
      add_product(round_row(gate(round_row(hidden), block)), block.out, is_last ? outputs : hidden);
    }
    add_product(round_row(hidden), model_.head, outputs);
    for (float& output : outputs) output = std::abs(output) < kLargestOutput ? output : 0;
    return prediction_in(outputs.data());
  }

  Row embed(Position position) const {
    Encoder::Values values;
    encoder_.encode(position, values);
    Row hidden(width_);
    for (int i = 0; i < width_; ++i) {
      int sum = 0;
      for (int input = 0; input < encoder_.inputs(); ++input)
        sum += model_.table[(encoder_.first_row(input) + values[input]) * width_ + i];
      hidden[i] = static_cast<float>(sum) * model_.table_scale;
    }
    return hidden;
  }

  Row gate(const RoundedRow& input, const QuantisedBlock& block) const {
    Row gated(width_);
    for (int i = 0; i < width_; ++i) {
      const float a = product(input, block.in, i) + block.bias[i];
      const float b = product(input, block.in, width_ + i) + block.bias[width_ + i];
      gated[i] = (a > 0 ? a : 0) * b;
    }
    return gated;
  }

  Encoder encoder_;
  int width_;
  QuantisedModel model_;
};

}  // namespace

std::shared_ptr<const Network> plain_integer_network(const Model& model) {
  return std::make_shared<PlainIntegerNetwork>(model);
}

}  // namespace kalaha
