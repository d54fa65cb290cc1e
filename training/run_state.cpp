#include "training/run_state.h"

#include <algorithm>

#include "training/named_files.h"
#include "training/starts/new_game.h"
#include "training/streams.h"

namespace kalaha {

RunState initial_state(const Config& config) {
  const auto seed = static_cast<uint64_t>(config.seed);
  Model model = config.initial_model.empty()
                    ? initial_model(config.game, config.network, Random(seed, {kWeightsStream}))
                    : named_model(config);
  model.games = 0;
  RunState state = {
      config, {}, start_learning(std::move(model)), Replay(config.learner.window), {}};
  for (int slot = 0; slot < config.selfplay.parallel_games; ++slot) {
    state.games.push_back(new_game(config, {}, Random(seed, {kSelfPlayStream, uint64_t(slot)})));
  }
  return state;
}

void reconfigure(RunState& state, const Config& config) {
  const bool new_limits = config.stop != state.config.stop;
  state.config = config;
  if (!new_limits) return;
  Progress& progress = state.progress;
  progress.origin = {progress.games, state.learner.steps, progress.seconds};
  progress.finished = progress.finished && limit_reached(state);
}

bool limit_reached(const RunState& state) {
  const Limits& limits = state.config.stop;
  return (limits.games > 0 && state.progress.games >= limits.games) ||
         (limits.seconds > 0 && state.progress.seconds >= limits.seconds - state.closing_seconds);
}

double schedule_fraction(const RunState& state) {
  if (limit_reached(state)) return 1;
  const Progress& progress = state.progress;
  const auto fraction = [](double now, double origin, double limit) {
    return limit > 0 ? (now - origin) / (limit - origin) : 0;
  };
  return std::max(fraction(double(progress.games), double(progress.origin.games),
                           double(state.config.stop.games)),
                  fraction(progress.seconds, progress.origin.seconds,
                           state.config.stop.seconds - state.closing_seconds));
}

double learning_rate(const RunState& state, int64_t step) {
  const LearnerConfig& learner = state.config.learner;
  const double warmth = double(step - state.progress.origin.steps + 1) / (learner.warmup_steps + 1);
  return learner.learning_rate * std::min(warmth, 1.0) * (1 - schedule_fraction(state));
}

std::vector<double> rates_for_round(const RunState& state) {
  std::vector<double> rates(
      static_cast<size_t>(state.progress.samples_owed / state.config.learner.batch_size));
  for (int64_t i = 0; i < std::ssize(rates); ++i)
    rates[i] = learning_rate(state, state.learner.steps + i);
  return rates;
}

bool plays_in_libtorch(const Config& config, bool on_gpu) {
  return config.selfplay.evaluator == Evaluator::kLibTorch ||
         (config.selfplay.evaluator == Evaluator::kAuto && on_gpu);
}

std::shared_ptr<const Network> self_play_network(const RunState& state, const Learner& learner) {
  const Model& model = state.learner.model;
  return plays_in_libtorch(state.config, learner.is_on_gpu()) ? learner.evaluator(model)
                                                              : integer_network(model);
}

std::vector<Shard> shards_of(const RunState& state, const Learner& learner, int threads) {
  const int64_t count = std::ssize(state.games);
  // LibTorch wants the largest batches that still give each thread one.
  const int64_t size = plays_in_libtorch(state.config, learner.is_on_gpu())
                           ? (count - 1) / threads + 1
                           : kGamesPerShard;
  std::vector<Shard> shards;
  for (int64_t first = 0; first < count; first += size) {
    const auto games = state.games.begin();
    shards.push_back({{games + first, games + std::min(first + size, count)}});
  }
  return shards;
}

}  // namespace kalaha
