// The gated network in floats, for programs without LibTorch. A test holds it to the module in
// training/torch/networks/gated.cpp, and the 8-bit network to it.
#include <Eigen/Core>

#include "models/network.h"
#include "models/weights.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

class FloatNetwork : public Network {
 public:
  explicit FloatNetwork(const Model& model) : Network(model), encoder_(model.game, model.shape) {
    const auto matrix_of = [&](const Parameter& part) {
      return Matrix(Matrix::Map(&model.weights[part.offset], part.rows(), part.columns()));
    };
    weights_ = by_name(mapped(gated_layout(model.game, model.shape), matrix_of), model.shape);
  }

  /// One position at a time, so that no sum depends on the batch.
  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < positions.size(); ++i)
      predictions[i] = prediction_of(forward(positions[i]).data(), rules().pits());
  }

 private:
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Row = Eigen::RowVectorXf;

  Row forward(Position position) const {
    Eigen::VectorXi rows(encoder_.inputs());
    Row counts(encoder_.inputs());
    encoder_.write_inputs({&position, 1}, rows.data(), counts.data());
    Row hidden = counts * weights_.slope;
    for (const int row : rows) hidden += weights_.table.row(row);
    for (const auto& block : weights_.blocks) {
      const Row halves = hidden * block.in + block.bias;
      const Row gated =
          halves.head(hidden.size()).cwiseMax(0).cwiseProduct(halves.tail(hidden.size()));
      hidden += gated * block.out;
    }
    Row outputs = Row::Zero(rules().pits() + 2);
    outputs.head(rules().pits() + 1) = hidden * weights_.head + weights_.head_bias;
    if (has_doubt()) outputs.tail(1) = hidden * weights_.doubt + weights_.doubt_bias;
    return outputs;
  }

  Encoder encoder_;
  Weights<Matrix> weights_;
};

}  // namespace

std::shared_ptr<const Network> float_network(const Model& model) {
  require_gated(model, "the Eigen network");
  return std::make_shared<FloatNetwork>(model);
}

}  // namespace kalaha
