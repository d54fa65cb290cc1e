#include "training/benchmark.h"

#include "env/batch.h"
#include "support/interrupt.h"
#include "support/stopwatch.h"

namespace kalaha {

Benchmark::Benchmark(Config config, Model model, double seconds)
    : config_(std::move(config)), model_(std::move(model)), seconds_(seconds) {
  config_.game = model_.game;
  config_.network = model_.shape;
  config_.threads = 1;
}

template <class Work>
double Benchmark::rate_of(Work work) const {
  work();  // Warms the caches.
  const Stopwatch clock;
  double items = 0;
  while (items == 0 || clock.seconds() < seconds_) {
    throw_if_interrupted();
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
  const std::vector<Position> positions = random_positions(128 * kGamesPerShard);
  std::vector<Prediction> predictions(kGamesPerShard);
  return rate_of([&] {
    for (size_t first = 0; first < positions.size(); first += kGamesPerShard) {
      network.evaluate(std::span(positions).subspan(first, kGamesPerShard), predictions);
    }
    return positions.size();
  });
}

Benchmark::SelfPlayRates Benchmark::self_play() const {
  std::vector<GameInFlight> games = initial_state(config_).games;
  const int64_t per_round =
      std::ssize(games) * config_.selfplay.moves_per_round * config_.selfplay.search.simulations;
  int64_t simulations = 0;
  GumbelSearch search;
  const double rate = rate_of([&] {
    search.use(integer_network(model_));  // As in training, each round starts cold.
    for (size_t first = 0; first + kGamesPerShard <= games.size(); first += kGamesPerShard) {
      play_shard(config_, {}, search, std::span(games).subspan(first, kGamesPerShard));
    }
    simulations += per_round;
    return per_round;
  });
  return {rate, rate * double(search.evaluations()) / double(simulations)};
}

double Benchmark::training_samples(MakeLearner make_learner) const {
  Replay replay(config_.learner.window);
  for (const Position position : random_positions(static_cast<int>(config_.learner.window))) {
    Sample sample = {position, {}, 0};
    sample.policy[*legal_moves(position)] = UINT16_MAX;
    replay.add(sample);
  }
  const std::unique_ptr<Learner> learner = make_learner(config_, alone());
  LearnerState state = start_learning(model_);
  const std::vector<double> rates(8, config_.learner.learning_rate);
  ThreadPool pool(1);
  return rate_of([&] {
    learner->train(state, replay, rates, pool);
    return std::ssize(rates) * config_.learner.batch_size;
  });
}

}  // namespace kalaha
