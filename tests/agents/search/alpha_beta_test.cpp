#include "agents/search/alpha_beta.h"

#include <set>

#include "agents/search/position_memory.h"
#include "tests/agents/search/toy_network.h"

namespace kalaha {
namespace {

THREADED_TEST(AlphaBeta, ProvesTheValueOfEveryMoveInATinyGameWithAnUntrainedNetwork) {
  for (const auto& [kind, threads] : {std::pair{ValueKind::kMargin, 1},
                                      {ValueKind::kOutcome, 1},
                                      {ValueKind::kMargin, 3},
                                      {ValueKind::kOutcome, 2}}) {
    const Game game = game_of("kalaha", 3, 2);
    const auto search = make_alpha_beta(
        {integer_network(initial_model(game, {16, 1, kind}, Random(1)))}, 60, threads);
    for (const Position position : random_positions(game, 60)) {
      const SearchResult result = result_at(*search, {.position = position, .every_move = true});
      for (const int pit : legal_moves(position)) {
        const Outcome outcome = play(game.rules, position, pit);
        const int after = exhaustive_margin(game.rules, outcome.after);
        const int margin = outcome.next == Next::kTurn ? -after : after;
        ASSERT_EQ(result.q[pit], reward(kind, margin - position.store_lead(), Next::kOver, margin));
      }
      ASSERT_EQ(result.q[result_at(*search, {position}).move], result.value);
    }
  }
}

THREADED_TEST(AlphaBeta, GivesALegalMoveHoweverShortTheTime) {
  for (const int threads : {1, 4}) {
    const auto search = make_alpha_beta({integer_network(noisy_model({}))}, 1e-9, threads);
    for (const Position position : random_positions({}, 100))
      ASSERT_TRUE(legal_moves(position).contains(result_at(*search, {position}).move));
  }
}

/// Notes who asks, and for how many positions at once.
class WatchedNetwork : public Network {
 public:
  explicit WatchedNetwork(const Model& model) : Network(model), network_(integer_network(model)) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    network_->evaluate(positions, predictions);
    const std::scoped_lock lock(mutex_);
    threads.insert(std::this_thread::get_id());
    largest_batch = std::max(largest_batch, positions.size());
  }

  mutable std::set<std::thread::id> threads;
  mutable size_t largest_batch = 0;

 private:
  std::shared_ptr<const Network> network_;
  mutable std::mutex mutex_;
};

THREADED_TEST(AlphaBeta, PredictsSiblingsTogetherOnAsManyThreadsAsItIsGiven) {
  for (const int threads : {1, 2}) {
    const auto network = std::make_shared<WatchedNetwork>(noisy_model({}));
    const auto search = make_alpha_beta({network}, 0.05, threads);
    // A busy machine may not start the second thread in time.
    for (int tries = 0; tries < 100 && std::ssize(network->threads) < threads; ++tries) {
      network->threads.clear();
      result_at(*search, {start_position(game_of("kalaha", 6, 4 + tries % 8))});
    }
    EXPECT_EQ(network->threads.size(), threads);
    EXPECT_GE(network->largest_batch, 4);
  }
}

THREADED_TEST(PositionMemory, NeverMixesWhatTwoThreadsStored) {
  PositionMemory memory(2);
  ASSERT_EQ(quick_hash({1, 7}) >> 63, quick_hash({2, 7}) >> 63);  // They have one slot.
  std::atomic<int> found = 0;
  ThreadPool(2).run(2, [&](int writer, int /*worker*/) {
    for (int i = 0; i < 200'000; ++i) {
      const auto own = int16_t(writer == 0 ? 1 : 2);
      memory.store({Side(own), 7}, {{uint8_t(own)}, 0, own, own, own, 0, 0});
      for (const int16_t key : {int16_t{1}, int16_t{2}}) {
        const std::optional<Knowledge> known = memory.find({Side(key), 7});
        found += int(known.has_value());
        ASSERT_TRUE(!known || (known->reductions[0] == key && known->high == key));
      }
    }
  });
  EXPECT_GT(found, 0);
}

}  // namespace
}  // namespace kalaha
