#include <cmath>
#include <cstring>

#include "models/network.h"
#include "support/formats/tensor_file.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

std::vector<Prediction> predict(const Model& model, std::span<const Position> positions,
                                decltype(&float_network) make = float_network) {
  std::vector<Prediction> predictions(positions.size());
  make(model)->evaluate(positions, predictions);
  return predictions;
}

Model tiny_model() { return noisy_model(game_of("kalah", 1, 1), {16, 1}); }

TEST(Network, APredictionDoesNotDependOnTheBatch) {
  for (const int width : {16, 48, 64, 112}) {
    const Model model = noisy_model({}, {width, 2});
    const std::vector<Position> positions = random_positions({}, 75);
    for (const auto make : {float_network, integer_network}) {
      const std::vector<Prediction> together = predict(model, positions, make);
      for (size_t i = 0; i < positions.size(); ++i) {
        ASSERT_EQ(bytes_of(predict(model, {&positions[i], 1}, make)),
                  bytes_of(std::span(&together[i], 1)));
      }
    }
  }
}

TEST(Network, TellsApartEveryCountThatTheGameCanReach) {
  const Model model = noisy_model({});
  std::vector<Position> positions;
  for (int stones = 0; stones <= 48; ++stones)
    positions.push_back({in_pit(0, 1), in_pit(2, stones)});
  const std::vector<Prediction> predictions = predict(model, positions);
  for (size_t i = 1; i < predictions.size(); ++i)
    EXPECT_NE(predictions[i].value, predictions[i - 1].value);
}

TEST(Network, OnlyAnOutcomeNetworkSeesTheStores) {
  const std::vector<Position> positions = {at("1,2,3,4,5,6,9,1,1,1,1,1,1,0"),
                                           at("1,2,3,4,5,6,0,1,1,1,1,1,1,9")};
  const auto margin = predict(noisy_model({}), positions);
  const auto outcome = predict(noisy_model({}, {64, 3, ValueKind::kOutcome}), positions);
  EXPECT_EQ(margin[0].value, margin[1].value);
  EXPECT_NE(outcome[0].value, outcome[1].value);
}

TEST(Model, KeepsItsPredictionsWhenAdaptedToMoreStones) {
  for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
    const Model model = noisy_model({}, {32, 1, kind});
    const std::vector<Position> positions = random_positions({}, 50);
    EXPECT_EQ(bytes_of(predict(parse_model(serialize(with_stones(model, 6))), positions)),
              bytes_of(predict(model, positions)));
  }
}

TEST(ModelFile, ReadsBackWhatWasWritten) {
  Model model = noisy_model(game_of("capture=none", 5, 3), {32, 2, ValueKind::kOutcome, {2, 7}});
  model.games = 123;
  const Model read = parse_model(serialize(model));
  EXPECT_TRUE(read.game == model.game && read.shape == model.shape &&
              read.weights == model.weights && read.games == 123);
}

TEST(ModelFile, IsRefusedIfCutShortOrAlteredAnywhere) {
  const std::string bytes = serialize(tiny_model());
  for (size_t place = 0; place < bytes.size(); place += place < 1000 ? 1 : 97) {
    ASSERT_TRUE(refuses([&] { parse_model(bytes.substr(0, place)); }, {"cut short"})) << place;
    std::string altered = bytes;
    altered[place] ^= 1;
    ASSERT_TRUE(refuses([&] { parse_model(altered); }, {})) << place;
  }
  EXPECT_TRUE(refuses([&] { parse_model(bytes + "x"); }, {"size"}));
}

TEST(ModelFile, IsRefusedIfItIsNewerMisshapenOrNotFinite) {
  const std::string bytes = serialize(tiny_model());
  const auto rewritten = [&](const std::string& width, int version) {
    TensorFile file = parse_tensor_file(bytes, {"kalaha-model", 1});
    file.metadata["width"] = width;
    std::string header;
    std::string whole;
    for (const std::string_view part : serialize(file, {"kalaha-model", version}, header))
      whole += part;
    return whole;
  };
  EXPECT_TRUE(refuses([&] { parse_model(rewritten("16", 2)); }, {"version '2'", "newer"}));
  EXPECT_TRUE(refuses([&] { parse_model(rewritten("32", 1)); }, {"does not fit"}));
  Model broken = tiny_model();
  broken.weights[5] = NAN;
  EXPECT_TRUE(refuses([&] { parse_model(serialize(broken)); }, {"not finite"}));
}

}  // namespace
}  // namespace kalaha
