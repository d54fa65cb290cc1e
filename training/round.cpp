#include "training/round.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/checksum.h"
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

/// What a rank tells the others of its round. A GameSummary for each finished game follows it.
struct Report {
  Losses losses;
  uint64_t weights_checksum;
};

struct GameSummary {
  int32_t positions;
  int32_t plies;
  int32_t first_player_margin;
};

template <class T>
T take_from(std::string_view& bytes) {
  T item;
  std::memcpy(static_cast<void*>(&item), bytes.data(), sizeof item);
  bytes.remove_prefix(sizeof item);
  return item;
}

/// Returns false for a game past the run's limit.
bool count_game(const GameSummary& game, RunState& state) {
  Progress& progress = state.progress;
  if (progress.games == state.config.stop.games && progress.games > 0) return false;
  progress.games += 1;
  progress.positions += game.positions;
  progress.samples_owed += state.config.learner.reuse * game.positions;
  progress.interim.games += 1;
  progress.interim.plies += game.plies;
  progress.interim.first_player_points += (result_of(game.first_player_margin) + 1) / 2.0;
  return true;
}

void count_work(int64_t steps, RunState& state) {
  const SelfPlayConfig& selfplay = state.config.selfplay;
  const int64_t simulations =
      int64_t{selfplay.parallel_games} * selfplay.moves_per_round * selfplay.search.simulations;
  Progress& progress = state.progress;
  progress.rounds += 1;
  progress.simulations += simulations;
  progress.samples_owed -= static_cast<double>(steps * state.config.learner.batch_size);
  progress.interim.simulations += simulations;
  progress.interim.steps += steps;
}

}  // namespace

RoundRunner::RoundRunner(Learner& learner, Cluster& cluster, int threads)
    : learner_(learner), cluster_(cluster), pool_(threads), searches_(pool_.size()) {}

void RoundRunner::run(RunState& state) {
  const Config& config = state.config;
  const bool in_torch = config.selfplay.evaluator == Evaluator::kLibTorch ||
                        (config.selfplay.evaluator == Evaluator::kAuto && learner_.is_on_gpu());
  const auto network =
      in_torch ? learner_.evaluator(state.learner.model) : integer_network(state.learner.model);
  for (GumbelSearch& search : searches_) search.use(network);
  const std::vector<double> rates = rates_for_round(state);
  games_.resize(state.games.size());
  // LibTorch wants the largest batches that still give each thread one.
  const size_t shard_size = in_torch ? (games_.size() - 1) / pool_.size() + 1 : kGamesPerShard;

  Losses losses;
  std::vector<std::vector<FinishedGame>> finished((games_.size() - 1) / shard_size + 1);
  pool_.run(1 + static_cast<int>(finished.size()), [&](int task, int worker) {
    if (task == 0) {
      learned_ = state.learner;
      losses = learner_.train(learned_, state.replay, rates, pool_);
      check_finite(learned_, losses);
      return;
    }
    // LibTorch's roundings depend on the batch, so no shard may see another's cached predictions.
    if (in_torch) searches_[worker].use(network);
    const size_t first = size_t(task - 1) * shard_size;
    const auto shard =
        std::span(games_).subspan(first, std::min(shard_size, games_.size() - first));
    std::copy_n(&state.games[first], shard.size(), shard.begin());
    finished[task - 1] = play_shard(config, state.weak_spots, searches_[worker], shard);
  });

  std::swap(state.learner, learned_);
  std::swap(state.games, games_);
  count_work(std::ssize(rates), state);
  for (size_t shard = 1; shard < finished.size(); ++shard) {
    std::move(finished[shard].begin(), finished[shard].end(), std::back_inserter(finished[0]));
  }
  conclude(finished[0], losses, state);
}

/// Every rank counts every rank's games, in the same order, and stores its own.
void RoundRunner::conclude(const std::vector<FinishedGame>& finished, const Losses& losses,
                           RunState& state) {
  Model& model = state.learner.model;
  const uint64_t checksum = cluster_.ranks() > 1 ? crc32c(bytes_of(model.weights)) : 0;
  std::string message(bytes_of(std::array{Report{losses, checksum}}));
  for (const FinishedGame& game : finished) {
    message += bytes_of(std::array{
        GameSummary{int32_t(game.samples.size()), game.plies, game.first_player_margin}});
  }
  const std::vector<std::string> messages = cluster_.all_gather(message);
  bool weights_differ = false;
  for (int rank = 0; rank < cluster_.ranks(); ++rank) {
    std::string_view rest = messages[rank];
    const auto report = take_from<Report>(rest);
    state.progress.interim.losses += report.losses;
    weights_differ |= report.weights_checksum != checksum;
    for (size_t i = 0; !rest.empty(); ++i) {
      if (!count_game(take_from<GameSummary>(rest), state) || rank != cluster_.rank()) continue;
      for (const Sample& sample : finished[i].samples) state.replay.add(sample);
    }
  }
  model.games = state.progress.games;
  // All took the same steps, but processors of different makes can round them differently.
  if (weights_differ) {
    cluster_.count_round_out_of_step();
    const size_t copies = cluster_.is_first() ? cluster_.ranks() : 0;
    model = parse_model(cluster_.scatter(std::vector(copies, serialize(model))));
  }
}

}  // namespace kalaha
