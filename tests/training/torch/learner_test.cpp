#include "tests/helpers.h"
#include "training/run_state.h"

namespace kalaha {
namespace {

TEST(Learner, LibTorchAndEigenComputeTheSameNetwork) {
  for (const char* yaml :
       {"", "game: {pits: 7, stones: 12}\nnetwork: {width: 112, blocks: 2, value: outcome}",
        "game: {pits: 1}\nnetwork: {width: 16, blocks: 0}"}) {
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

TEST(Learner, EitherOptimizerFitsSimpleTargets) {
  for (const std::string optimizer : {"muon", "adamw"}) {
    const Config config =
        parse_config("learner: {batch_size: 128, optimizer: " + optimizer + "}", "");
    const auto learner = make_torch_learner(config, alone());
    ThreadPool pool(1);
    const Replay replay = simple_lessons(config.game);
    LearnerState state = initial_state(config).learner;
    const Losses before = learner->train(state, replay, std::vector{0.0}, pool);
    learner->train(state, replay, std::vector(150, 0.003), pool);
    const Losses after = learner->train(state, replay, std::vector{0.0}, pool);
    EXPECT_LT(after.policy, before.policy / 10);
    EXPECT_LT(after.value, before.value / 10);
  }
}

/// After two steps at a rate of 0, this is a blend of their gradients.
std::vector<float> first_moment(MakeLearner make, const std::string& yaml, int threads,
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
  EXPECT_EQ(first_moment(make_torch_learner, yaml, 3, lessons),
            first_moment(make_torch_learner, yaml, 3, lessons));
  expect_close(first_moment(make_torch_learner, yaml, 1, lessons),
               first_moment(make_torch_learner, yaml, 3, lessons));
}

TEST(Learner, TheFusedOperationsHaveTheGradientsOfThoseThatAGpuRuns) {
  const std::string yaml = "network: {width: 80}\nlearner: {batch_size: 203}";
  expect_close(first_moment(make_torch_learner, yaml, 1, simple_lessons({})),
               first_moment(make_unfused_learner, yaml, 1, simple_lessons({})));
}

TEST(Learner, TheFusedOptimizerTakesTheStepsOfTheOneThatAGpuRuns) {
  for (const std::string yaml :
       {"learner: {batch_size: 300}", "learner: {batch_size: 300, optimizer: adamw}",
        "learner: {batch_size: 300}\nnetwork: {width: 16, blocks: 0}"}) {
    const Config config = parse_config(yaml, "");
    const LearnerState start = start_learning(noisy_model(config.game, config.network));
    const auto trained = [&](MakeLearner make, int threads) {
      LearnerState state = start;
      ThreadPool pool(threads);
      make(config, alone())->train(state, simple_lessons({}), std::vector(3, 0.002), pool);
      return state;
    };
    const LearnerState fused = trained(make_torch_learner, 1);
    const LearnerState plain = trained(make_unfused_learner, 1);
    EXPECT_EQ(fused.model.weights, trained(make_torch_learner, 3).model.weights);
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
