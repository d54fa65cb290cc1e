// A round's work: copies of the weights and the games, and what becomes of them.
#pragma once

#include "training/run_state.h"

namespace kalaha {

struct Round {
  std::shared_ptr<const Network> network;  ///< For self-play.
  std::vector<Shard> shards;               ///< The games in flight, in a batch for each task.
  int moves;                               ///< That each game makes.
  LearnerState learned;                    ///< The weights and the optimiser's memory.
  Losses losses = {};
  // From the shards, once they have been played:
  std::vector<GameInFlight> unfinished = {};
  std::vector<FinishedGame> finished = {};
  int64_t simulations = 0;
};

Round begin_round(const RunState& state, const Learner& learner, int threads);
/// Empties the shards into the round's last three fields.
void collect_games(Round& round);

/// What `selfplay.evaluator` comes to, given where the learner is.
bool plays_in_libtorch(const Config& config, bool on_gpu);
/// Copies of the games, in the batches that suit that back end.
std::vector<Shard> shards_of(std::span<const GameInFlight> games, bool in_libtorch, int threads);

}  // namespace kalaha
