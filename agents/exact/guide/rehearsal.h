// Teaches a cost model without searching: it walks single lines of the proofs that are to come.
#pragma once

#include <functional>

#include "agents/exact/guide/move_orderer.h"
#include "support/thread_pool.h"

namespace kalaha {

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
