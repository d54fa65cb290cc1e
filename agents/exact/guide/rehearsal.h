// Teaches a cost model without searching: it walks single lines of the proofs that are to come.
#pragma once

#include <functional>

#include "agents/exact/guide/scout.h"
#include "support/thread_pool.h"

namespace kalaha {

/// Follows one line from `claim` until it is settled, and adds a sample for each position on it.
///
/// A claim costs one node, and each move's cost times the chance that the moves before it fail.
/// Forecasts stand for the moves that are not followed, and the one that is gets a mix of its
/// forecast and of what the line showed: TD(λ), as in training, with nodes in place of stones.
void walk_proof(const EndgameTable& table, Scout& scout, Claim claim, Random& random,
                std::vector<CostSample>& samples);

struct Rehearsal {
  std::shared_ptr<const Network> network;
  const EndgameTable& table;
  std::vector<Claim> claims;  ///< Lines start from these.
  uint64_t memory;            ///< For samples.
  /// It is one stretch of a longer course, counted in positions. The learning rate falls over it.
  uint64_t first;
  uint64_t end;
};

/// Goes on from the position `done` to the end. After each round, `publish` gets the new model and
/// the count so far, on the caller's thread. The result does not depend on the threads.
void rehearse(const Rehearsal& plan, std::shared_ptr<const CostModel> model, uint64_t done,
              ThreadPool& pool,
              const std::function<void(std::shared_ptr<const CostModel>, uint64_t)>& publish);

}  // namespace kalaha
