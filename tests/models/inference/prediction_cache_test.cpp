#include "models/inference/prediction_cache.h"

#include "tests/helpers.h"

namespace kalaha {
namespace {

class Counted final : public Network {
 public:
  explicit Counted(const Model& model) : Network(model), network_(integer_network(model)) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    asked += positions.size();
    network_->evaluate(positions, predictions);
  }

  mutable size_t asked = 0;

 private:
  std::shared_ptr<const Network> network_;
};

TEST(PredictionCache, ChangesNoPredictionHoweverFullItIs) {
  const std::vector<Position> positions = random_positions({}, 20'000);
  for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
    const auto network = integer_network(noisy_model({}, {16, 1, kind}));
    std::vector<Prediction> expected(positions.size());
    network->evaluate(positions, expected);
    PredictionCache cached(network);
    for (int pass = 0; pass < 2; ++pass) {
      std::vector<Prediction> given(positions.size());
      cached.evaluate(positions, given);
      for (size_t i = 0; i < positions.size(); ++i)
        ASSERT_TRUE(given[i].logits == expected[i].logits && given[i].value == expected[i].value);
    }
  }
}

TEST(PredictionCache, AsksAgainOnlyIfTheNetworkCanSeeADifference) {
  for (const ValueKind kind : {ValueKind::kMargin, ValueKind::kOutcome}) {
    const auto network = std::make_shared<Counted>(noisy_model({}, {16, 1, kind}));
    PredictionCache cached(network);
    for (const char* text : {"1,2,3,1,2,3,9,1,2,3,1,2,3,0", "1,2,3,1,2,3,9,1,2,3,1,2,3,0",
                             "1,2,3,1,2,3,0,1,2,3,1,2,3,9"}) {
      Prediction prediction;
      cached.evaluate(std::array{at(text)}, {&prediction, 1});
    }
    EXPECT_EQ(network->asked, kind == ValueKind::kMargin ? 1U : 2U);
  }
}

}  // namespace
}  // namespace kalaha
