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
}

std::vector<Sample> SampleSource::play(int64_t games) {
  std::vector<FinishedGame>& finished = shard_.finished;
  while (std::ssize(finished) < games) {
    throw_if_stopped();
    play_shard(config_, {}, *search_, 1, shard_);
  }
  std::vector<Sample> samples;
  for (const FinishedGame& game : std::span(finished).first(games))
    std::ranges::copy(game.samples, std::back_inserter(samples));
  finished.erase(finished.begin(), finished.begin() + games);
  return samples;
}

}  // namespace kalaha
