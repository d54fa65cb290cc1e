// Self-play without a run, for a learner of the user's own.
#pragma once

#include <map>

#include "training/config.h"
#include "training/self_play.h"

namespace kalaha {

/// It hands games out in the order in which they began, since the first to end are the short ones.
class SampleSource {
 public:
  /// The network must be for the config's rules and kind of value. Throws InputError if the config
  /// asks for what only a run can do.
  SampleSource(Config config, const std::shared_ptr<const Network>& network);

  /// The samples of the next `games` games, game by game. If it throws, no game is lost.
  std::vector<Sample> play(int64_t games);

  int64_t simulations() const { return shard_.simulations; }

 private:
  void move_in_every_game();

  Config config_;
  std::unique_ptr<Search> search_;
  Shard shard_;                                   ///< All games in flight are one batch.
  std::vector<int64_t> numbers_;                  ///< Of those games.
  std::map<int64_t, std::vector<Sample>> ended_;  ///< Those not yet given, by number.
  int64_t begun_ = 0;
  int64_t given_ = 0;
};

}  // namespace kalaha
