#include "training/storage/memory_check.h"

#include "agents/search/searches.h"
#include "support/text/numbers.h"
#include "training/round.h"

namespace kalaha {

/// Bytes, and the keys that they are for.
static std::vector<std::pair<double, std::string>> memory_parts(const Config& config,
                                                                Footprint footprint) {
  const double threads = thread_count(config);
  const double trees = plays_in_libtorch(config, footprint.on_gpu) ? config.selfplay.parallel_games
                                                                   : threads * kGamesPerShard;
  return {
      // Twice, because resuming holds the checkpoint's copy for a moment.
      {2.0 * sizeof(Sample) * double(config.learner.window), "learner.window"},
      {4.0 * (16 + threads) * double(footprint.weights), "network.width and network.blocks"},
      {4.0 * config.learner.batch_size * config.network.width * (8 * config.network.blocks + 12),
       "learner.batch_size"},
      {trees * double(tree_bytes(config.selfplay.search)), "selfplay.simulations"},
      {2.0 * sizeof(Step) * config.selfplay.parallel_games *
           (config.selfplay.moves_per_round + 2 * config.game.total_stones()),
       "selfplay.parallel_games"}};
}

uint64_t memory_needed(const Config& config, Footprint footprint) {
  double needed = 300 << 20;  // The program itself.
  for (const auto& part : memory_parts(config, footprint)) needed += part.first;
  return static_cast<uint64_t>(needed);
}

void check_memory(const Config& config, Footprint footprint, uint64_t available) {
  const uint64_t needed = memory_needed(config, footprint);
  if (needed <= available) return;
  throw InputError(
      "this config needs about {} of memory, and the machine has {}; most of it is for {}",
      format_size(needed), format_size(available),
      std::ranges::max(memory_parts(config, footprint)).second);
}

}  // namespace kalaha
