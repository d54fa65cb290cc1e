#include "training/sample_source.h"

#include "agents/search/searches.h"
#include "support/system/machine.h"
#include "training/starts/starts.h"
#include "training/storage/memory_check.h"

namespace kalaha {

SampleSource::SampleSource(Config config, const std::shared_ptr<const Network>& network)
    : config_(std::move(config)), search_(make_search({network, config_.selfplay.search})) {
  if (config_.selfplay.certify_every > 0)
    throw InputError("selfplay.certify_every works only in a training run; set it to none");
  // Of a run's memory it needs only the trees, and those of all games at once.
  config_.learner.window = config_.learner.batch_size = 0;
  config_.selfplay.evaluator = Evaluator::kLibTorch;
  check_memory(config_, {}, available_memory());
  shard_.games = first_games(config_);
  numbers_.resize(shard_.games.size());
  for (int64_t& number : numbers_) number = begun_++;
}

std::vector<Sample> SampleSource::play(int64_t games) {
  const int64_t end = given_ + games;
  while (std::ranges::min(numbers_) < end) move_in_every_game();
  std::vector<Sample> samples;
  for (; given_ < end; ++given_)
    std::ranges::copy(ended_.extract(given_).mapped(), std::back_inserter(samples));
  return samples;
}

void SampleSource::move_in_every_game() {
  throw_if_stopped();
  play_shard(config_, {}, *search_, 1, shard_);
  auto game = shard_.finished.begin();
  for (size_t slot = 0; slot < numbers_.size(); ++slot) {
    const bool is_new = shard_.games[slot].steps.empty();
    if (is_new) ended_[std::exchange(numbers_[slot], begun_++)] = std::move(game++->samples);
  }
  shard_.finished.clear();
}

}  // namespace kalaha
