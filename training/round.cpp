#include "training/round.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"

namespace kalaha {
namespace {

std::vector<double> rates_for_round(const RunState& state) {
  std::vector<double> rates(
      static_cast<size_t>(state.progress.samples_owed / state.config.learner.batch_size));
  for (int64_t i = 0; i < std::ssize(rates); ++i)
    rates[i] = learning_rate(state, state.learner.steps + i);
  return rates;
}

void check_finite(const LearnerState& learned, const Losses& losses) {
  const auto is_finite = [](float weight) { return std::isfinite(weight); };
  if (!std::isfinite(losses.policy + losses.value) ||
      !std::all_of(learned.model.weights.begin(), learned.model.weights.end(), is_finite)) {
    throw RunError("the loss became NaN or infinite by step {}; try a lower learner.learning_rate",
                   learned.steps);
  }
}

void store(const FinishedGame& game, RunState& state) {
  Progress& progress = state.progress;
  if (progress.games == state.config.stop.games && progress.games > 0) return;
  for (const Sample& sample : game.samples) state.replay.add(sample);
  progress.games += 1;
  progress.positions += std::ssize(game.samples);
  progress.samples_owed += state.config.learner.reuse * static_cast<double>(game.samples.size());
  progress.interim.games += 1;
  progress.interim.plies += game.plies;
  progress.interim.first_player_points += (result_of(game.first_player_margin) + 1) / 2.0;
}

void count_work(int64_t steps, const Losses& losses, RunState& state) {
  const SelfPlayConfig& selfplay = state.config.selfplay;
  const int64_t simulations =
      std::ssize(state.games) * selfplay.moves_per_round * selfplay.search.simulations;
  Progress& progress = state.progress;
  progress.rounds += 1;
  progress.simulations += simulations;
  progress.samples_owed -= static_cast<double>(steps * state.config.learner.batch_size);
  progress.interim.simulations += simulations;
  progress.interim.steps += steps;
  progress.interim.losses += losses;
}

}  // namespace

// Whichever of learning and self-play ends first, its threads then help with the other.
RoundRunner::RoundRunner(Learner& learner, int threads)
    : learner_(learner), pool_(threads), searches_(pool_.size()) {}

void RoundRunner::run(RunState& state) {
  const Config& config = state.config;
  const auto network = integer_network(state.learner.model);
  for (GumbelSearch& search : searches_) search.use(network);
  const std::vector<double> rates = rates_for_round(state);
  games_.resize(state.games.size());

  Losses losses;
  std::vector<std::vector<FinishedGame>> finished((games_.size() + kGamesPerShard - 1) /
                                                  kGamesPerShard);
  pool_.run(1 + static_cast<int>(finished.size()), [&](int task, int worker) {
    if (task == 0) {
      learned_ = state.learner;
      losses = learner_.train(learned_, state.replay, rates, pool_);
      check_finite(learned_, losses);
      return;
    }
    const size_t first = size_t(task - 1) * kGamesPerShard;
    const auto shard =
        std::span(games_).subspan(first, std::min<size_t>(kGamesPerShard, games_.size() - first));
    std::copy_n(&state.games[first], shard.size(), shard.begin());
    finished[task - 1] =
        play_shard(config, state.weak_spots, searches_[worker], shard);
  });

  std::swap(state.learner, learned_);
  std::swap(state.games, games_);
  count_work(std::ssize(rates), losses, state);
  for (const std::vector<FinishedGame>& shard : finished) {
    for (const FinishedGame& game : shard) store(game, state);
  }
  state.learner.model.games = state.progress.games;
}

}  // namespace kalaha
