#include "tests/helpers.h"
#include "training/network_keys.h"
#include "training/torch/backend.h"

namespace kalaha {
namespace {

TEST(Learner, TheEigenTwinComputesTheGatedModule) {
  for (const char* yaml :
       {"", "game: {pits: 7, stones: 12}\nnetwork: {width: 112, blocks: 2, value: outcome}",
        "game: {pits: 1}\nnetwork: {width: 16, blocks: 0}", "network: {doubt: false}"}) {
    const Config config = parse_config(yaml, "");
    const Model model = noisy_model(config.game, config.network);
    const std::vector<Position> positions = random_positions(config.game, 201);
    std::vector<Prediction> played(positions.size());
    float_network(model)->evaluate(positions, played);
    std::vector<Prediction> trained(positions.size());
    make_torch_learner(config, alone())->evaluator(model)->evaluate(positions, trained);
    for (size_t i = 0; i < positions.size(); ++i) {
      const double tolerance = 1e-3 * (1 + std::abs(played[i].value));
      ASSERT_NEAR(played[i].value, trained[i].value, tolerance);
      ASSERT_NEAR(played[i].log_doubt, trained[i].log_doubt, tolerance);
      for (int pit = 0; pit < kMaxPits; ++pit)
        ASSERT_NEAR(played[i].logits[pit], trained[i].logits[pit], tolerance);
    }
  }
}

/// Targets that a network can learn: the move nearest the store, and the lead in the pits.
Replay simple_lessons(const Game& game) {
  Replay replay(2000);
  for (const Position position : random_positions(game, 2000)) {
    Sample sample = {
        position,
        {},
        int16_t(64 * (stones_in_pits(position.own) - stones_in_pits(position.opponent)))};
    sample.policy[*legal_moves(position)] = UINT16_MAX;
    replay.add(sample);
  }
  return replay;
}

/// These take up a type as soon as it has its line in the list.
class EveryNetwork : public testing::TestWithParam<std::string> {
 public:
  static Config config_with(const std::string& yaml) {
    return parse_config(yaml, "",
                        {"network.type=" + GetParam(), "network.width=32", "network.blocks=2",
                         "learner.batch_size=128"});
  }
};
INSTANTIATE_TEST_SUITE_P(Types, EveryNetwork, testing::ValuesIn(network_types()));

TEST_P(EveryNetwork, FitsSimpleTargetsWithEitherOptimizer) {
  for (const std::string optimizer : {"muon", "adamw"}) {
    const Config config = config_with("learner: {optimizer: " + optimizer + "}");
    const auto learner = make_torch_learner(config, alone());
    ThreadPool pool(1);
    const Replay replay = simple_lessons(config.game);
    LearnerState state = start_learning(learner->untrained_model());
    const Losses before = learner->train(state, replay, std::vector{0.0}, pool);
    learner->train(state, replay, std::vector(250, 0.005), pool);
    const Losses after = learner->train(state, replay, std::vector{0.0}, pool);
    EXPECT_LT(after.policy, before.policy / 5) << optimizer;
    EXPECT_LT(after.value, before.value / 5) << optimizer;
  }
}

TEST_P(EveryNetwork, LearnsTheSizeOfTheErrorsThatItCannotAvoid) {
  // The same two positions again and again, with values of ±4 and ±0.5 stones.
  const std::vector positions = {start_position({}), at("0,2,4,0,1,0,11,5,3,2,1,0,1,18")};
  const std::array errors = {4.0F, 0.5F};
  Replay replay(128);
  for (int i = 0; i < 128; ++i)
    replay.add(Sample::of(positions[i % 2], {0, 1}).with_value(errors[i % 2] * (i < 64 ? 1 : -1)));
  const auto learner = make_torch_learner(config_with(""), alone());
  LearnerState state = start_learning(learner->untrained_model());
  ThreadPool pool(1);
  learner->train(state, replay, std::vector(300, 0.003), pool);
  std::vector<Prediction> predictions(2);
  learner->evaluator(state.model)->evaluate(positions, predictions);
  for (int i = 0; i < 2; ++i) EXPECT_NEAR(doubt_of(predictions[i], 48) / errors[i], 1.05, 0.2);
}

TEST_P(EveryNetwork, KeepsAllThatItLearnsInTheStateAndItsFile) {
  const Config config = config_with("");
  const Replay replay = simple_lessons(config.game);
  ThreadPool pool(1);
  const auto learner = make_torch_learner(config, alone());
  LearnerState whole = start_learning(learner->untrained_model());
  EXPECT_EQ(learner->weight_count(), whole.model.weights.size());
  learner->train(whole, replay, std::vector(6, 0.01), pool);

  LearnerState broken = start_learning(make_torch_learner(config, alone())->untrained_model());
  for (int half = 0; half < 2; ++half) {
    broken.model = parse_model(serialize(broken.model));
    make_torch_learner(config, alone())->train(broken, replay, std::vector(3, 0.01), pool);
  }
  EXPECT_TRUE(serialize(broken.model) == serialize(whole.model));
}

TEST_P(EveryNetwork, RunsOnAnyBoardAndPredictsTheSameInAnyPaddedBatch) {
  for (const char* yaml :
       {"", "game: {pits: 1}", "game: {pits: 7, rules: avalanche}\nnetwork: {value: outcome}"}) {
    const Config config = config_with(yaml);
    const auto network =
        module_on_cpu(make_torch_learner(config, alone())->untrained_model(), Batches::kPadded);
    const std::vector<Position> positions = random_positions(config.game, 43);
    std::vector<Prediction> together(positions.size());
    network->evaluate(positions, together);
    for (size_t i = 0; i < positions.size(); ++i) {
      Prediction single;
      network->evaluate({&positions[i], 1}, {&single, 1});
      ASSERT_TRUE(single.logits == together[i].logits && single.value == together[i].value &&
                  single.value != 0)
          << yaml;
    }
  }
}

TEST(Module, RefusesWeightsThatAreNotItsOwn) {
  const Model model = load_model(source_file("tests/data/format-3/conv.safetensors"));
  const auto refuses_after = [&](const std::function<void(NetworkShape&)>& change,
                                 const std::string& cause) {
    Model changed = model;
    change(changed.shape);
    return refuses([&] { module_on_cpu(changed, Batches::kPadded); }, {cause});
  };
  EXPECT_TRUE(refuses_after([](NetworkShape& shape) { shape.type = "other"; },
                            "no network of the type 'other'"));
  EXPECT_TRUE(refuses_after([](NetworkShape& shape) { shape.keys["kernel"] = 3; },
                            "is [16, 8], and must be [16, 12]"));
  EXPECT_TRUE(
      refuses_after([](NetworkShape& shape) { shape.keys["kernel"] = 1e9; }, "network.kernel"));
  EXPECT_TRUE(refuses_after([](NetworkShape& shape) { shape.blocks = 2; },
                            "'blocks.1.filter.bias' is missing"));
  EXPECT_TRUE(refuses_after([](NetworkShape& shape) { shape.blocks = 0; }, "has no place"));
}

/// After two steps at a rate of 0, this is a blend of their gradients.
std::vector<float> first_moment(const MakeLearner& make, const std::string& yaml, int threads,
                                const Replay& replay) {
  const Config config = parse_config(yaml, "");
  LearnerState state = start_learning(noisy_model(config.game, config.network));
  ThreadPool pool(threads);
  make(config, alone())->train(state, replay, std::vector{0.0, 0.0}, pool);
  return state.first_moment;
}

void expect_close(const std::vector<float>& a, const std::vector<float>& b) {
  EXPECT_GT(*std::max_element(a.begin(), a.end()), 1e-3);
  for (size_t i = 0; i < a.size(); ++i) ASSERT_NEAR(a[i], b[i], 1e-5);
}

TEST(Learner, ABatchSplitOverThreadsGivesTheSameGradientAndRepeatsExactly) {
  const std::string yaml = "learner: {batch_size: 1000}";
  const Replay lessons = simple_lessons({});
  EXPECT_EQ(first_moment(make_fused_learner, yaml, 3, lessons),
            first_moment(make_fused_learner, yaml, 3, lessons));
  expect_close(first_moment(make_fused_learner, yaml, 1, lessons),
               first_moment(make_fused_learner, yaml, 3, lessons));
}

TEST(Learner, TheFusedOperationsHaveTheGradientsOfTheModule) {
  for (const std::string more :
       {"network: {width: 80}", "network: {doubt: false}", "game: {pits: 7}"}) {
    const std::string yaml = more + "\nlearner: {batch_size: 203}";
    const std::vector<float> plain = first_moment(make_plain_learner, yaml, 1, simple_lessons({}));
    on_each_instruction_set([&] {
      expect_close(first_moment(make_fused_learner, yaml, 1, simple_lessons({})), plain);
    });
  }
}

TEST(Learner, TheFusedOptimizerTakesTheStepsOfThePlainOne) {
  for (const std::string yaml :
       {"learner: {batch_size: 300}", "learner: {batch_size: 300, optimizer: adamw}",
        "learner: {batch_size: 300}\nnetwork: {width: 16, blocks: 0}"}) {
    const Config config = parse_config(yaml, "");
    const LearnerState start = start_learning(noisy_model(config.game, config.network));
    const auto trained = [&](const MakeLearner& make, int threads) {
      LearnerState state = start;
      ThreadPool pool(threads);
      make(config, alone())->train(state, simple_lessons({}), std::vector(3, 0.002), pool);
      return state;
    };
    const LearnerState fused = trained(make_fused_learner, 1);
    const LearnerState plain = trained(make_plain_learner, 1);
    EXPECT_EQ(fused.model.weights, trained(make_fused_learner, 3).model.weights);
    const auto distance = [](const std::vector<float>& a, const std::vector<float>& b) {
      double sum = 0;
      for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
      return sum;
    };
    EXPECT_LT(distance(fused.model.weights, plain.model.weights),
              0.002 * distance(start.model.weights, plain.model.weights));
    EXPECT_LT(distance(fused.second_moment, plain.second_moment),
              0.002 * distance(start.second_moment, plain.second_moment));
  }
}

}  // namespace
}  // namespace kalaha
