#include "agents/exact/guide/cost_model.h"

#include <Eigen/Core>
#include <algorithm>

namespace kalaha {
namespace {

constexpr int kEmbedded = 64;
constexpr int kHidden = 32;
constexpr int kInputs = std::tuple_size_v<decltype(CostModel::Inputs::rows)>;
/// The values that each input can have. Larger ones share the last row.
constexpr int kValues = 48;
constexpr int kRows = kInputs * kValues;
constexpr float kMostCost = 40;

using Embedded = Eigen::Vector<float, kEmbedded>;
using Hidden = Eigen::Vector<float, kHidden>;

/// The flat list of weights, or of anything laid out like them, by its parts.
template <class Float>
struct Layers {
  template <int kHeight, int kWidth>
  using Part = Eigen::Map<
      std::conditional_t<std::is_const_v<Float>, const Eigen::Matrix<float, kHeight, kWidth>,
                         Eigen::Matrix<float, kHeight, kWidth>>>;

  explicit Layers(Float* numbers)
      : embedding(numbers, kEmbedded, kRows),
        hidden(embedding.data() + embedding.size()),
        bias(hidden.data() + hidden.size()),
        head(bias.data() + bias.size()) {}

  Embedded embed(const CostModel::Inputs& inputs) const {
    Embedded sum = Embedded::Zero();
    for (const int row : inputs.rows) sum += embedding.col(row);
    return sum.cwiseMax(0);
  }

  Part<kEmbedded, Eigen::Dynamic> embedding;
  Part<kHidden, kEmbedded> hidden;
  Part<kHidden, 1> bias;
  Part<kHidden, 1> head;
};

/// Each unit starts as a smooth function of the inputs, so that one value's lesson helps the next.
AlignedVector<float> initial_cost_weights(Random& random) {
  AlignedVector<float> weights(CostModel::weight_count());
  Layers layers(weights.data());
  for (int input = 0; input < kInputs; ++input) {
    const int usual = input < 2 * kMaxPits ? 4 : kValues / 2;
    for (int unit = 0; unit < kEmbedded; ++unit) {
      const float slope = 0.025F * random.normal();
      for (int value = 0; value < kValues; ++value) {
        layers.embedding(unit, input * kValues + value) =
            slope * float(value - usual) + 0.02F * random.normal();
      }
    }
  }
  for (float& weight : layers.hidden.reshaped())
    weight = random.normal() / std::sqrt(float{kEmbedded});
  for (float& weight : layers.head) weight = 0.05F * random.normal();
  return weights;
}

}  // namespace

size_t CostModel::weight_count() {
  return size_t{kEmbedded} * (kRows + kHidden) + size_t{2} * kHidden;
}

CostModel::Inputs CostModel::inputs_of(Claim claim, float spare, int table_stones) {
  const auto [position, target] = claim;
  const int stones = position.stones_in_play();
  Inputs inputs;
  int input = 0;
  const auto add = [&](int value) {
    inputs.rows[input] = uint16_t(input * kValues + std::clamp(value, 0, kValues - 1));
    ++input;
  };
  for (int pit = 0; pit < kMaxPits; ++pit) {
    add(stones_in(position.own, pit));
    add(stones_in(position.opponent, pit));
  }
  add(stones_in_pits(position.own));
  add(stones_in_pits(position.opponent));
  add((stones + target) / 2);  // What each player must yet bank to settle the claim.
  add((stones - target) / 2);
  add(stones - table_stones);
  add(int(std::floor(spare)) + kValues / 2);
  // Fitted to what the model learns of Danish Kalaha.
  const auto above = static_cast<float>(stones - table_stones);
  inputs.rule_of_thumb =
      std::max(0.0F, 5 + 0.35F * above - 0.3F * std::abs(spare) - 8 / (above + 2));
  return inputs;
}

float CostModel::cost(const Inputs& inputs) const {
  if (!has_learned()) return inputs.rule_of_thumb;
  const Layers layers(weights_.data());
  const Embedded embedded = layers.embed(inputs);
  // Four sums, so that no addition waits for the one before.
  Eigen::Matrix<float, kHidden, 4> sums = Eigen::Matrix<float, kHidden, 4>::Zero();
  for (int unit = 0; unit < kEmbedded; unit += 4) {
    for (int i = 0; i < 4; ++i) sums.col(i) += layers.hidden.col(unit + i) * embedded[unit + i];
  }
  const Hidden hidden = (sums.rowwise().sum() + layers.bias).cwiseMax(0);
  const float cost = inputs.rule_of_thumb + layers.head.dot(hidden);
  return cost > 0 ? std::min(cost, kMostCost) : 0;  // Also if it is not a number.
}

CostLearner::CostLearner(const CostModel& start, Random random)
    : random_(random),
      weights_(start.has_learned()
                   ? AlignedVector<float>(start.weights().begin(), start.weights().end())
                   : initial_cost_weights(random_)),
      gradient_(weights_.size()),
      momentum_(weights_.size()),
      variance_(weights_.size()) {}

void CostLearner::step(std::span<const CostSample> samples, float learning_rate) {
  constexpr float kLargestSurprise = 2.5F;
  const Layers<const float> layers(weights_.data());
  std::vector<CostSample> batch(kBatch);
  for (CostSample& sample : batch) sample = samples[random_.below(int(samples.size()))];

  Eigen::MatrixXf embedded(kEmbedded, kBatch);
  for (int i = 0; i < kBatch; ++i) embedded.col(i) = layers.embed(batch[i].inputs);
  const Eigen::MatrixXf hidden = ((layers.hidden * embedded).colwise() + layers.bias).cwiseMax(0);
  Eigen::RowVectorXf error = layers.head.transpose() * hidden;
  for (int i = 0; i < kBatch; ++i) {
    const float surprise = batch[i].cost - batch[i].inputs.rule_of_thumb - error[i];
    error[i] = 1 - std::exp(std::min(surprise, kLargestSurprise));
  }

  Layers slopes(gradient_.data());
  const Eigen::MatrixXf at_hidden = (layers.head * error).cwiseProduct(hidden.cwiseSign());
  const Eigen::MatrixXf at_embedded =
      (layers.hidden.transpose() * at_hidden).cwiseProduct(embedded.cwiseSign());
  slopes.head = hidden * error.transpose();
  slopes.bias = at_hidden.rowwise().sum();
  slopes.hidden = at_hidden * embedded.transpose();
  for (int i = 0; i < kBatch; ++i) {
    for (const int row : batch[i].inputs.rows)
      slopes.embedding.col(row) += at_embedded.col(i).head<kEmbedded>();
  }

  constexpr float kDecay = 0.995F;
  constexpr float kTiny = 1e-12F;  // Keeps unused rows clear of subnormal numbers, which are slow.
  const float rate = learning_rate * std::sqrt(1 - std::pow(kDecay, float(++steps_)));
  const auto all = [](AlignedVector<float>& numbers) {
    return Eigen::Map<Eigen::ArrayXf>(numbers.data(), std::ssize(numbers));
  };
  all(momentum_) = 0.9F * all(momentum_) + 0.1F * all(gradient_);
  all(variance_) = kDecay * all(variance_) + (1 - kDecay) * all(gradient_).square();
  all(weights_) -= rate * all(momentum_) * (all(variance_) + 0.01F).rsqrt();
  all(gradient_) = kTiny;
}

}  // namespace kalaha
