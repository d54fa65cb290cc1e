// Self-play without a run, for a learner of the user's own.
#pragma once

#include "training/config.h"
#include "training/self_play.h"

namespace kalaha {

/// Games stay in flight between calls, so long ones count as much as short ones.
class SampleSource {
 public:
  /// The network must be for the config's rules and kind of value. Throws InputError if the config
  /// asks for what only a run can do.
  SampleSource(Config config, const std::shared_ptr<const Network>& network);

  /// The samples of the next `games` games to end, game by game. If it throws, no game is lost.
  std::vector<Sample> play(int64_t games);

  int64_t simulations() const { return shard_.simulations; }

 private:
  Config config_;
  std::unique_ptr<Search> search_;
  Shard shard_;  ///< All games are one batch. It keeps those that have ended and were not yet asked
                 ///< for.
};

}  // namespace kalaha
