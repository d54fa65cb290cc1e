#include "training/benchmark.h"

#include "tests/helpers.h"
#include "tests/training/fake_learner.h"

namespace kalaha {
namespace {

TEST(Benchmark, SelfPlayUsesTheEvaluatorThatTheConfigNames) {
  static int made_in_libtorch = 0;
  struct CountingLearner : FakeLearner {
    using FakeLearner::FakeLearner;
    std::shared_ptr<const Network> evaluator(const Model& model) const override {
      ++made_in_libtorch;
      return integer_network(model);
    }
  };
  const MakeLearner make = [](const Config& config, Cluster& cluster) {
    return std::make_unique<CountingLearner>(config, cluster);
  };
  for (const std::string evaluator : {"auto", "integer", "libtorch"}) {
    const Config config = parse_config(
        "", "",
        {"selfplay.parallel_games=2", "network.width=16", "selfplay.evaluator=" + evaluator});
    made_in_libtorch = 0;
    EXPECT_GT(
        Benchmark(config, untrained_gated_model(config), 0, make).self_play("tuned").evaluations,
        0);
    EXPECT_EQ(made_in_libtorch > 0, evaluator == "libtorch") << evaluator;
  }
}

}  // namespace
}  // namespace kalaha
