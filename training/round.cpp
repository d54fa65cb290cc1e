#include "training/round.h"

namespace kalaha {

/// The last round's games come too late to be learned from, so a short run has shorter rounds. It
/// then has about as many as a game has moves.
static int moves_in_a_round(const Config& config) {
  const int most = config.selfplay.moves_per_round;
  if (config.stop.games == 0) return most;
  return int(std::clamp<int64_t>(config.stop.games / config.selfplay.parallel_games, 1, most));
}

Round begin_round(const RunState& state, const Learner& learner, int threads) {
  const Model& model = state.learner.model;
  const bool in_libtorch = plays_in_libtorch(state.config, learner.is_on_gpu());
  const auto network = in_libtorch ? learner.evaluator(model) : integer_network(model);
  return {network, shards_of(state.games, in_libtorch, network->is_callback() ? 1 : threads),
          moves_in_a_round(state.config), state.learner};
}

void collect_games(Round& round) {
  for (Shard& shard : std::exchange(round.shards, {})) {
    std::ranges::move(shard.games, std::back_inserter(round.unfinished));
    std::ranges::move(shard.finished, std::back_inserter(round.finished));
    round.simulations += shard.simulations;
  }
}

bool plays_in_libtorch(const Config& config, bool on_gpu) {
  return !config.network.is_gated() || config.selfplay.evaluator == Evaluator::kLibTorch ||
         (config.selfplay.evaluator == Evaluator::kAuto && on_gpu);
}

std::vector<Shard> shards_of(std::span<const GameInFlight> games, bool in_libtorch, int threads) {
  const int64_t count = std::ssize(games);
  // LibTorch wants the largest batches that still give each thread one.
  const int64_t size = in_libtorch ? (count - 1) / threads + 1 : kGamesPerShard;
  std::vector<Shard> shards;
  for (int64_t first = 0; first < count; first += size)
    shards.push_back({{games.begin() + first, games.begin() + std::min(first + size, count)}});
  return shards;
}

}  // namespace kalaha
