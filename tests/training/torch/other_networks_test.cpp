// Networks that exist only as LibTorch modules, through the program.
#include <csignal>

#include "tests/program.h"

namespace kalaha {
namespace {

class OtherNetworks : public Program {
 public:
  OtherNetworks() {
    here.write("small.yaml",
               "game: {pits: 3, stones: 2}\nstop: {games: 600}\nthreads: 2\nnetwork: {type: mlp, "
               "width: 16, blocks: 1}\n"
               "selfplay: {parallel_games: 32, simulations: 4}\nlearner: {batch_size: 64}\n"
               "evaluation: {opponents: [random], games: 4, simulations: 4}\n");
  }
};

TEST_F(OtherNetworks, EveryCommandThatPlaysTakesOne) {
  const Json summary = run({"train", "small.yaml", "--out", "run", "--json"}).json();
  EXPECT_EQ(summary["parameters"], (12 + 1) * 16 + (16 + 1) * 16 + (16 + 1) * 5);
  const std::string start = "2,2,2,0,2,2,2,0\n";
  EXPECT_EQ(run({"eval", "run", "--against", "greedy", "--openings", "/dev/stdin", "--json"}, start)
                .json()["matches"][0]["games"],
            2);
  EXPECT_EQ(run({"tournament", "run:4", "run:time=1ms", "random", "--games", "4", "--json"})
                .json()["ratings"]
                .size(),
            3U);
  EXPECT_EQ(run({"analyze", "-", "--agent", "run", "--json"}, start + start).json_lines().size(),
            2U);
  EXPECT_TRUE(contains(run({"play", "run", "--seat", "first"}, "2\n1\n").out, "extra turn"));
  EXPECT_GT(run({"certify", "run:500", "--seat", "first", "--json"}).json()["decisions"], 0);
  EXPECT_EQ(run({"solve", "--guide", "run", "--json"}).json()["value"],
            run({"solve", "--pits", "3", "--stones", "2", "--json"}).json()["value"]);
  EXPECT_GT(run({"bench", "--model", "run", "--time", "1ms", "--json"}).json()["simulations"], 0);
  EXPECT_EQ(run({"train", "small.yaml", "--set", "network.init=run", "--set",
                 "evaluation.opponents=run:2", "--out", "next"})
                .status,
            0);
}

TEST_F(OtherNetworks, AnExportThatCannotHoldOneSaysWhy) {
  const std::string model = source_file("tests/data/format-3/conv.safetensors");
  expect_refusal({"export", model, "--out", "a.onnx"},
                 "the ONNX graph cannot hold a network of the type conv");
  expect_refusal({"export", model, "--out", "a.html"},
                 "the browser game cannot hold a network of the type conv");
  expect_refusal({"analyze", "--agent", model + ":precision=integer"},
                 "the 8-bit network cannot hold");
  expect_refusal({"train", "small.yaml", "--set", "network.init=pretrained", "--pits", "6"},
                 "network.type=gated");
  ASSERT_EQ(run({"export", model, "--half", "--out", "a.safetensors"}).status, 0);
  EXPECT_EQ(run({"analyze", "--agent", "a.safetensors"}).status, 0);
}

TEST_F(OtherNetworks, ARunThatIsKilledResumesToTheSameBytes) {
  for (const std::string type : {"mlp", "conv"}) {
    const auto train = [&](const std::string& out) -> Words {
      return {"train", "small.yaml",      "--set", "network.type=" + type,
              "--set", "stop.games=3000", "--set", "checkpoint.every=1ms",
              "--out", type + out};
    };
    ASSERT_EQ(run(train("-whole")).status, 0);
    Running broken(here, train("-broken"));
    ASSERT_TRUE(
        eventually([&] { return list_folder(here / (type + "-broken/checkpoints")).size() > 5; }));
    broken.signal(SIGKILL);
    ASSERT_EQ(broken.finish().status, 128 + SIGKILL);
    ASSERT_EQ(run({"train", "--resume", type + "-broken"}).status, 0);
    EXPECT_TRUE(contents(here / (type + "-broken") / kModelFileName) ==
                contents(here / (type + "-whole") / kModelFileName))
        << type;
  }
}

TEST_F(OtherNetworks, ASweepComparesTypesAndCountsTheirWeights) {
  const Json rows = run({"sweep", "small.yaml", "--vary", "network.type=gated,mlp,conv", "--seeds",
                         "1", "--out", "types", "--json"})
                        .json()["rows"];
  ASSERT_EQ(rows.size(), 3U);
  for (const Json& row : rows) {
    EXPECT_EQ(row["status"], "finished");
    EXPECT_EQ(row["parameters"],
              load_model(here / row["runs"][0].get<std::string>()).weights.size());
  }
  EXPECT_TRUE(contains(contents(here / "types/results.md"), "| 565 |"));
}

}  // namespace
}  // namespace kalaha
