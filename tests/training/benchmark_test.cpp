#include "training/benchmark.h"

#include "models/libtorch.h"
#include "support/stop.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(Benchmark, SelfPlayUsesTheEvaluatorThatTheConfigNames) {
  static int made_in_libtorch = 0;
  run_in_libtorch = [](const Model& model, Batches /*batches*/) {
    ++made_in_libtorch;
    return integer_network(model);
  };
  const Finally restore([] { run_in_libtorch = nullptr; });
  for (const std::string evaluator : {"auto", "integer", "libtorch"}) {
    const Config config = parse_config(
        "", "",
        {"selfplay.parallel_games=2", "network.width=16", "selfplay.evaluator=" + evaluator});
    made_in_libtorch = 0;
    EXPECT_GT(Benchmark(config, untrained_gated_model(config), 0).self_play("tuned").evaluations,
              0);
    EXPECT_EQ(made_in_libtorch > 0, evaluator == "libtorch") << evaluator;
  }
}

}  // namespace
}  // namespace kalaha
