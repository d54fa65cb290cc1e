#include <cmath>
#include <cstring>

#include "env/move_path.h"
#include "models/encoder.h"
#include "models/export/export.h"
#include "models/libtorch.h"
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

/// What the inputs say of a move, from its path stone by stone.
int move_input_by_hand(const Rules& rules, Position position, int pit) {
  if (stones_in(position.own, pit) == 0) return 0;
  const std::vector<PathStep> path = path_of(rules, position, pit);
  int stored = 0;
  for (const PathStep& step : path) {
    if (step.to == rules.pits() && step.kind != PathStep::Kind::kLeftovers) stored += step.stones;
  }
  const auto last =
      std::ranges::find(path.rbegin(), path.rend(), PathStep::Kind::kSow, &PathStep::kind);
  return last->to == rules.pits() ? std::min(10 + stored, 15) : std::min(stored, 10);
}

TEST(Encoder, WithRelaysItTellsWhatEachWholeMoveOfEitherPlayerBrings) {
  for (const Switches switches : all_switches()) {
    const Game game = {Rules(switches, 6), 5};
    if (!game.rules.has_relay()) continue;
    for (const Position position : random_positions(game, 200)) {
      Encoder::Values values;
      Encoder(game, {}).encode(position, values);
      for (int pit = 0; pit < 6; ++pit) {
        ASSERT_EQ(values[12 + pit], move_input_by_hand(game.rules, position, pit));
        ASSERT_EQ(values[18 + pit], move_input_by_hand(game.rules, position.flipped(), pit));
      }
    }
  }
}

TEST(Model, KeepsItsPredictionsWhenGrownAndHasNewUnitsThatCanLearn) {
  const Model model = noisy_model({}, {32, 2});
  const Model larger = parse_model(serialize(grown(model, 80, 3, Random(1))));
  const std::vector<Position> positions = random_positions({}, 50);
  const std::vector<Prediction> before = predict(model, positions);
  const std::vector<Prediction> after = predict(larger, positions);
  for (size_t i = 0; i < positions.size(); ++i) {
    ASSERT_NEAR(after[i].value, before[i].value, 1e-4);
    for (int pit = 0; pit < 6; ++pit)
      ASSERT_NEAR(after[i].logits[pit], before[i].logits[pit], 1e-4);
  }
  EXPECT_EQ(larger.shape, (NetworkShape{80, 3}));
  EXPECT_LT(std::ranges::count(larger.weights, 0.0F), std::ssize(larger.weights) / 4);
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

TEST(ModelFile, InHalvesIsHalfAsLargeAndHasEachWeightToElevenBits) {
  Model model = noisy_model({});
  const std::string bytes = serialize_in_halves(model);
  EXPECT_LT(bytes.size(), serialize(model).size() * 51 / 100);
  const Model read = parse_model(bytes);
  for (size_t i = 0; i < model.weights.size(); ++i)
    ASSERT_NEAR(read.weights[i], model.weights[i], std::abs(model.weights[i]) / 2048 + 0x1p-25);
  EXPECT_TRUE(exact_halves(model).empty());
  EXPECT_EQ(exact_halves(read).size(), model.weights.size());
  model.weights[5] = 1e5;
  EXPECT_TRUE(refuses([&] { serialize_in_halves(model); }, {"too large"}));
}

TEST(ModelFile, OfVersionTwoOpensAsTheFirstVersionsRounded) {
  const Model first = load_model(source_file("tests/data/format-1/run"));
  const Model second = load_model(source_file("tests/data/format-2/model.safetensors"));
  EXPECT_EQ(second.weights, parse_model(serialize_in_halves(first)).weights);
  EXPECT_TRUE(second.game == first.game && second.shape == first.shape &&
              second.games == first.games);
}

TEST(ModelFile, OfVersionFourHasDoubtAndWithoutItPredictsTheSameValues) {
  const Path file = source_file("tests/data/format-4/model.safetensors");
  const Model model = load_model(file);
  EXPECT_EQ(serialize(model), contents(file));
  EXPECT_EQ(parse_model(serialize_in_halves(model)).shape, model.shape);
  const auto at_the_start = [](const Model& which) {
    const Position start = start_position(which.game);
    Prediction prediction;
    float_network(which)->evaluate({&start, 1}, {&prediction, 1});
    return prediction;
  };
  const Prediction whole = at_the_start(model);
  const Prediction plain = at_the_start(parse_model(serialize(with_doubt(model, false))));
  EXPECT_TRUE(whole.value == plain.value && whole.log_doubt != 0 && plain.log_doubt == 0);
  EXPECT_NEAR(at_the_start(grown(model, 48, 3, Random(1))).log_doubt, whole.log_doubt, 1e-5);
}

TEST(ModelFile, OfVersionThreeHoldsAnyTypeWithItsKeysAndTensors) {
  const Path file = source_file("tests/data/format-3/conv.safetensors");
  const Model model = load_model(file);
  EXPECT_EQ(to_string(model.shape), "conv, 1 block of 16, kernel 2");
  EXPECT_EQ(model.tensors.at(1).name, "blocks.0.filter.weight");
  EXPECT_EQ(model.tensors.at(1).shape, (std::vector<int64_t>{16, 8}));
  EXPECT_EQ(serialize(model), contents(file));
  EXPECT_EQ(parse_model(serialize_in_halves(model)).shape, model.shape);
}

TEST(ModelFile, OfAnotherTypeIsRefusedByEachFormThatHoldsOnlyTheGatedOne) {
  const Model model = load_model(source_file("tests/data/format-3/conv.safetensors"));
  EXPECT_TRUE(refuses([&] { network_of(model); }, {"type conv", "only in LibTorch"}));
  EXPECT_TRUE(refuses([&] { integer_network(model); }, {"8-bit", "type conv"}));
  EXPECT_TRUE(refuses([&] { float_network(model); }, {"Eigen", "type conv"}));
  EXPECT_TRUE(refuses([&] { to_onnx(model); }, {"ONNX", "type conv"}));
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
  EXPECT_TRUE(refuses([&] { parse_model(rewritten("16", 5)); }, {"version '5'", "newer"}));
  EXPECT_TRUE(refuses([&] { parse_model(rewritten("32", 1)); }, {"does not fit"}));
  Model broken = tiny_model();
  broken.weights[5] = NAN;
  EXPECT_TRUE(refuses([&] { parse_model(serialize(broken)); }, {"not finite"}));
}

}  // namespace
}  // namespace kalaha
