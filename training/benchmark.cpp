#include "training/benchmark.h"

#include "agents/search/searches.h"
#include "env/batch.h"
#include "support/stop.h"
#include "support/stopwatch.h"

namespace kalaha {

namespace {

class CountingNetwork final : public Network {
 public:
  CountingNetwork(std::shared_ptr<const Network> network, int64_t& count)
      : Network(*network), network_(std::move(network)), count_(count) {}

  void evaluate(std::span<const Position> positions,
                std::span<Prediction> predictions) const override {
    count_ += std::ssize(positions);
    network_->evaluate(positions, predictions);
  }

 private:
  std::shared_ptr<const Network> network_;
  int64_t& count_;
};

}  // namespace

Benchmark::Benchmark(Config config, Model model, double seconds, const MakeLearner& make_learner)
    : config_(std::move(config)), model_(std::move(model)), seconds_(seconds) {
  config_.game = model_.game;
  config_.network = model_.shape;
  config_.threads = 1;
  if (make_learner) learner_ = make_learner(config_, alone());
}

template <class Work>
double Benchmark::rate_of(Work work) const {
  work();  // Warms the caches.
  const Stopwatch clock;
  double items = 0;
  while (items == 0 || clock.seconds() < seconds_) {
    throw_if_stopped();
    items += static_cast<double>(work());
  }
  return items / clock.seconds();
}

std::vector<Position> Benchmark::random_positions(int count) const {
  Random random(static_cast<uint64_t>(config_.seed));
  std::vector<Position> positions(count);
  Position position = start_position(config_.game);
  for (Position& kept : positions) {
    kept = position;
    const Outcome outcome = play(config_.game.rules, position, legal_moves(position).pick(random));
    position = outcome.next == Next::kOver ? start_position(config_.game) : outcome.after;
  }
  return positions;
}

double Benchmark::batch_environment() const {
  BatchEnvironment environment(config_.game, 4096);
  std::vector<uint8_t> moves(environment.size());
  Random random(static_cast<uint64_t>(config_.seed));
  return rate_of([&] {
    environment.choose_random_moves(random, moves);
    environment.step(moves);
    return environment.size();
  });
}

double Benchmark::scalar_environment() const {
  // Long enough that the processor cannot learn the sequence's branches by heart.
  return rate_of([&] { return random_positions(1 << 19).size(); });
}

double Benchmark::evaluations(const Network& network) const {
  const size_t batch = shards()[0].games.size();
  const std::vector<Position> positions =
      random_positions(static_cast<int>(std::max<size_t>(4096 / batch, 1) * batch));
  std::vector<Prediction> predictions(batch);
  return rate_of([&] {
    for (size_t first = 0; first < positions.size(); first += batch) {
      network.evaluate(std::span(positions).subspan(first, batch), predictions);
    }
    return positions.size();
  });
}

std::vector<Shard> Benchmark::shards() const {
  return shards_of(first_games(config_), plays_in_libtorch(config_, false), 1);
}

Benchmark::SelfPlayRates Benchmark::self_play(const std::string& search) const {
  std::vector<Shard> games = shards();
  SearchSettings settings = config_.selfplay.search;
  settings.name = search;
  int64_t simulations = 0;
  int64_t evaluations = 0;
  const double rate = rate_of([&] {
    const int64_t before = simulations;
    const auto network = std::make_shared<CountingNetwork>(
        plays_in_libtorch(config_, false) ? learner_->evaluator(model_) : integer_network(model_),
        evaluations);
    for (Shard& shard : games) {
      play_shard(config_, {}, *make_search({network, settings}), config_.selfplay.moves_per_round,
                 shard);
      simulations += std::exchange(shard.simulations, 0);
      shard.finished.clear();
    }
    return simulations - before;
  });
  return {rate, rate * double(evaluations) / double(simulations)};
}

std::optional<double> Benchmark::training_samples() const {
  if (!learner_) return std::nullopt;
  Replay replay(config_.learner.window);
  for (const Position position : random_positions(static_cast<int>(config_.learner.window))) {
    Sample sample = {position, {}, 0};
    sample.policy[*legal_moves(position)] = UINT16_MAX;
    replay.add(sample);
  }
  LearnerState state = start_learning(model_);
  const std::vector<double> rates(8, config_.learner.learning_rate);
  ThreadPool pool(1);
  return rate_of([&] {
    learner_->train(state, replay, rates, pool);
    return std::ssize(rates) * config_.learner.batch_size;
  });
}

}  // namespace kalaha
