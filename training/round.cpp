#include "training/round.h"

namespace kalaha {

Round begin_round(const RunState& state, const Learner& learner, int threads) {
  const Model& model = state.learner.model;
  const bool in_libtorch = plays_in_libtorch(state.config, learner.is_on_gpu());
  return {in_libtorch ? learner.evaluator(model) : integer_network(model),
          shards_of(state.games, in_libtorch, threads), state.learner};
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
