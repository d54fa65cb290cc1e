#include "training/cluster/sharing.h"

#include <barrier>
#include <thread>

#include "tests/helpers.h"
#include "tests/training/fake_learner.h"
#include "training/trainer.h"

namespace kalaha {
namespace {

/// Ranks as threads, so that a test can look inside each.
class ThreadRank : public Cluster {
 public:
  struct Board {
    explicit Board(int ranks) : messages(ranks), barrier(ranks) {}
    std::vector<std::string> messages;
    std::barrier<> barrier;
  };

  ThreadRank(Board& board, int rank) : board_(board) {
    topology_ = {rank, int(board.messages.size())};
  }

  std::vector<std::string> all_gather(const std::string& bytes) override {
    board_.messages[rank()] = bytes;
    board_.barrier.arrive_and_wait();
    std::vector<std::string> all = board_.messages;
    board_.barrier.arrive_and_wait();
    return all;
  }
  std::vector<std::string> gather(const std::string& bytes) override {
    std::vector<std::string> all = all_gather(bytes);
    all.resize(is_first() ? all.size() : 1);
    return all;
  }
  std::string scatter(const std::vector<std::string>& messages) override {
    std::vector<std::string> received(ranks());
    for (int to = 0; to < ranks(); ++to)
      received[to] = all_gather(is_first() ? messages[to] : "")[0];
    return received[rank()];
  }
  void sum(std::span<float> numbers) override {
    const std::vector<std::string> all = all_gather(std::string(bytes_of(numbers)));
    std::fill(numbers.begin(), numbers.end(), 0.0F);
    for (const std::string& bytes : all) {
      for (size_t i = 0; i < numbers.size(); ++i)
        numbers[i] += reinterpret_cast<const float*>(bytes.data())[i];
    }
  }

 private:
  Board& board_;
};

void on_ranks(int ranks, const std::function<void(Cluster&)>& work) {
  ThreadRank::Board board(ranks);
  std::vector<std::thread> threads(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads[rank] = std::thread([&, rank] {
      ThreadRank cluster(board, rank);
      work(cluster);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

Config small_config() {
  return parse_config(
      "game: {pits: 3, stones: 3}\nstop: {games: 700}\nthreads: 1\nnetwork: {width: 16, blocks: "
      "1}\n"
      "selfplay: {parallel_games: 50, simulations: 4}\nlearner: {window: 1000, batch_size: 500}\n"
      "evaluation: {opponents: [], suite: none}",
      "test");
}

THREADED_TEST(Ranks, EndWithTheSameWeightsEvenIfOneRoundsDifferentlyAndShareTheTotals) {
  const Scratch here;
  FakeLearner::interrupt_at_step = FakeLearner::diverge_at_step = -1;
  FakeLearner::odd_rank = 2;
  std::array<RunState, 3> states;
  on_ranks(3, [&](Cluster& cluster) {
    const auto trainer = cluster.is_first() ? Trainer::start(small_config(), here / "run",
                                                             make_fake, ignore_notice, cluster)
                                            : Trainer::join(make_fake, cluster);
    EXPECT_TRUE(trainer->run());
    EXPECT_GT(cluster.traffic().rounds_out_of_step, 0);
    states[cluster.rank()] = trainer->state();
  });
  std::array<int64_t, 3> totals = {};
  for (const RunState& state : states) {
    EXPECT_EQ(state.learner.model.weights, load_model(here / "run").weights);
    EXPECT_EQ(state.progress.games, 700);
    totals = {totals[0] + std::ssize(state.games), totals[1] + state.replay.window(),
              totals[2] + state.replay.added()};
  }
  EXPECT_EQ(totals, (std::array<int64_t, 3>{50, 1000, states[0].progress.positions}));
}

TEST(Ranks, RegroupingLosesNoSampleOrGameAndKeepsTheOrderOfAge) {
  RunState state = untrained_state(small_config());
  const Position last = state.games.back().head.position;
  for (int16_t age = 0; age < 1300; ++age) state.replay.add({{}, {}, age});
  for (const int ranks : {4, 2, 1}) regroup(state, ranks);
  ASSERT_EQ(state.replay.samples().size(), 1000);
  for (int i = 0; i < 1000; ++i) ASSERT_EQ(state.replay.samples()[i].value, 300 + i);
  EXPECT_TRUE(state.games.size() == 50 && state.games.back().head.position == last);
}

THREADED_TEST(Ranks, AnotherVersionOrTooLittleToShareIsRefused) {
  on_ranks(2, [](Cluster& cluster) {
    const auto check = [&] {
      check_ranks_agree(fmt::format("version: 0.{}\n", cluster.rank()), cluster);
    };
    EXPECT_EQ(bool(refuses(check, {"rank 1", "version: 0.1"})), cluster.is_first());
  });
  EXPECT_TRUE(refuses([] { check_divisible(small_config(), 51); },
                      {"selfplay.parallel_games", "51 ranks"}));
}

}  // namespace
}  // namespace kalaha
