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
    Network(model).evaluate(positions, played);
    const std::vector<Prediction> trained = make_torch_learner(config)->predict(model, positions);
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
    const auto learner = make_torch_learner(config);
    const Replay replay = simple_lessons(config.game);
    LearnerState state = initial_state(config).learner;
    const Losses before = learner->train(state, replay, std::vector{0.0});
    learner->train(state, replay, std::vector(150, 0.003));
    const Losses after = learner->train(state, replay, std::vector{0.0});
    EXPECT_LT(after.policy, before.policy / 10);
    EXPECT_LT(after.value, before.value / 10);
  }
}

TEST(Learner, ABatchSplitOverThreadsGivesTheSameGradientAndRepeatsExactly) {
  const auto moments = [](int threads) {
    const Config config =
        parse_config(fmt::format("threads: {}\nlearner: {{batch_size: 1000}}", threads), "");
    const auto learner = make_torch_learner(config);
    EXPECT_EQ(learner->threads(), threads / 2);
    LearnerState state = initial_state(config).learner;
    learner->train(state, simple_lessons(config.game), std::vector{0.0, 0.0});
    return state.first_moment;
  };
  const std::vector<float> whole = moments(2);
  const std::vector<float> split = moments(6);
  EXPECT_EQ(split, moments(6));
  for (size_t i = 0; i < whole.size(); ++i) ASSERT_NEAR(whole[i], split[i], 1e-5);
}

}  // namespace
}  // namespace kalaha
