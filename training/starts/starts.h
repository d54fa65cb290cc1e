// Where the games of self-play begin.
#pragma once

#include "support/thread_pool.h"
#include "training/cluster/cluster.h"
#include "training/config.h"
#include "training/self_play.h"

namespace kalaha {

struct Starts {
  /// Positions along the lines that a certificate last showed the network failing to win. They only
  /// pick where games begin: the targets still come from self-play.
  std::vector<GameInFlight::Head> weak_spots = {};

  /// A game after its random opening, or now and then at a weak spot.
  GameInFlight::Head next(const Config& config, Random random) const;
};

/// The games in flight as a run begins.
std::vector<GameInFlight> first_games(const Config& config);

/// Between rounds. When `selfplay.certify_every` says so, it follows the network as first player
/// against every reply, for new weak spots. If it throws, `state` is as it was.
void refresh_starts(struct RunState& state, const class Learner& learner, Cluster& cluster,
                    ThreadPool& pool);

}  // namespace kalaha
