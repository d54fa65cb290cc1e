#include <fmt/ranges.h>

#include <cmath>

#include "models/inference/quantise.h"
#include "support/system/instruction_set.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

std::vector<Prediction> predict(const Network& network, std::span<const Position> positions) {
  std::vector<Prediction> predictions(positions.size());
  network.evaluate(positions, predictions);
  return predictions;
}

/// As weight decay leaves units that have fallen out of use. Their biases go last.
Model with_withered_units(Model model) {
  for (const Parameter& part : gated_layout(model.game, model.shape)) {
    if (!part.name.ends_with("in.weight")) continue;
    for (size_t i = 0; i < part.size(); i += kWidthStep) model.weights[part.offset + i] *= 1e-4F;
  }
  return model;
}

std::vector<Model> models_of_all_kinds() {
  std::vector<Model> models = {
      shipped_model_for({}, ModelSize::kLarge), noisy_model({}, {272, 2}),
      with_withered_units(noisy_model({})), noisy_model(game_of("avalanche"), {80, 1}),
      noisy_model(game_of("relay=own", 7, 9), {16, 1, ValueKind::kOutcome})};
  for (int pits = 1; pits <= kMaxPits; ++pits) {
    const auto value = pits % 2 == 0 ? ValueKind::kMargin : ValueKind::kOutcome;
    models.push_back(noisy_model(
        game_of("kalah", pits, 13 - pits),
        {.width = 16 * pits, .blocks = pits % 3, .value = value, .has_doubt = pits != 2}));
  }
  return models;
}

/// In batches of every size that has code of its own.
void expect_the_plain_bits(const Model& model, const std::vector<Position>& positions) {
  const std::vector<Prediction> expected = predict(*plain_integer_network(model), positions);
  on_each_instruction_set([&] {
    const auto network = integer_network(model);
    std::vector<Prediction> found;
    for (size_t size = 1; found.size() < positions.size(); ++size) {
      const auto rest = std::span(positions).subspan(found.size());
      for (const Prediction& one : predict(*network, rest.first(std::min(size, rest.size()))))
        found.push_back(one);
    }
    EXPECT_TRUE(bytes_of(found) == bytes_of(expected))
        << to_string(model.game) << ", width " << model.shape.width;
  });
}

TEST(IntegerNetwork, GivesThePlainOnesBitsOnEveryInstructionSet) {
  for (const Model& model : models_of_all_kinds())
    expect_the_plain_bits(model, random_positions(model.game, 203));
  RecordProperty("sets", fmt::format("{}", fmt::join(usable_instruction_sets(), " ")));
}

TEST(IntegerNetwork, DoesSoInPositionsWithMoreStonesThanItsGame) {
  expect_the_plain_bits(noisy_model(game_of("kalaha", 6, 1), {32, 1}),
                        random_positions(game_of("kalaha", 6, 12), 300));
}

// Activations that are parallel to the weights make the largest sums there can be.
TEST(IntegerNetwork, DoesSoWhereSumsAreAtTheirLimit) {
  for (const int width : {16, 128, 256}) {
    for (const int spacing : {1, 4, 16, width}) {
      for (const float sign : {1.0F, -1.0F}) {
        Model model = noisy_model({}, {width, 2});
        for (const Parameter& part : gated_layout(model.game, model.shape)) {
          const bool is_embedding = part.name.starts_with("embedding");
          for (size_t i = 0; i < part.size(); ++i) {
            const size_t input = is_embedding ? i % part.columns() : i / part.columns();
            model.weights[part.offset + i] = input % spacing >= 2 ? 0
                                             : is_embedding       ? 0.001F * sign
                                                                  : 0.01F;
          }
        }
        const std::vector<Position> positions = random_positions({}, 10);
        expect_the_plain_bits(model, positions);
        EXPECT_NE(predict(*integer_network(model), positions)[0].value, 0);
      }
    }
  }
}

TEST(IntegerNetwork, IsCloseToTheFloatOneInEveryPosition) {
  for (const Model& model : models_of_all_kinds()) {
    const std::vector<Position> positions = random_positions(model.game, 3000);
    const std::vector<Prediction> exact = predict(*float_network(model), positions);
    const std::vector<Prediction> rough = predict(*integer_network(model), positions);
    double size = 0;
    double error = 0;
    double worst = 0;
    double doubt_size = 0;
    double doubt_error = 0;
    for (size_t i = 0; i < positions.size(); ++i) {
      size += std::abs(exact[i].value) + std::abs(exact[i].logits[0]);
      doubt_size += std::abs(exact[i].log_doubt);
      doubt_error += std::abs(rough[i].log_doubt - exact[i].log_doubt);
      const double here = std::abs(rough[i].value - exact[i].value) +
                          std::abs(rough[i].logits[0] - exact[i].logits[0]);
      error += here;
      worst = std::max(worst, here);
    }
    EXPECT_LT(error, 0.04 * size) << to_string(model.game);
    EXPECT_EQ(doubt_size > 0, model.shape.has_doubt);
    EXPECT_LE(doubt_error, 0.06 * doubt_size) << to_string(model.game);
    EXPECT_LT(worst, 0.6 * size / double(positions.size())) << to_string(model.game);
  }
}

TEST(IntegerNetwork, GivesFiniteNumbersForAnyFiniteWeights) {
  for (const float weight : {0.0F, 1e-30F, 3e38F}) {
    Model model = noisy_model({}, {.width = 32, .blocks = 2, .has_doubt = true});
    std::fill(model.weights.begin(), model.weights.end(), weight);
    for (const Prediction& prediction : predict(*integer_network(model), random_positions({}, 20)))
      ASSERT_TRUE(std::isfinite(prediction.value + prediction.logits[3] + prediction.log_doubt));
  }
}

}  // namespace
}  // namespace kalaha
