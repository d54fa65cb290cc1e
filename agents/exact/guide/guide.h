// A network in the solver's service, and what the solver has learned about the cost of its proofs.
#pragma once

#include <functional>
#include <mutex>

#include "agents/exact/guide/move_orderer.h"
#include "support/thread_pool.h"

namespace kalaha {

/// All threads share one. Its cost model starts as a rule of thumb, and gets a longer rehearsal
/// each time that the solver's effort has grown fourfold, so that easy work waits for none.
class Guide {
 public:
  /// What is worth keeping of it for a proof that is resumed.
  struct Lessons {
    uint64_t positions = 0;  ///< Rehearsed so far.
    std::shared_ptr<const CostModel> costs = std::make_shared<CostModel>();
  };
  using BorrowedOrderer = std::unique_ptr<MoveOrderer, std::function<void(MoveOrderer*)>>;

  /// `memory` is for samples, and for the look-ahead of `threads` orderers.
  Guide(std::shared_ptr<const Network> network, const EndgameTable& table, uint64_t memory,
        int threads);

  BorrowedOrderer lend_orderer();
  /// Whether an effort of so many `nodes` is worth one. If so, it is true for one caller only, who
  /// must then call `rehearse`.
  bool take_rehearsal(uint64_t nodes);
  /// For `claim`, and those that were noted. `poll` is called often, and may throw.
  void rehearse(uint64_t nodes, Claim claim, ThreadPool& pool, const std::function<void()>& poll);
  /// Call it for equal amounts of work, so that rehearsals go where the nodes do.
  void note(Claim claim);

  /// Lessons suit only a guide with the same one: it stands for the network and the table's size.
  std::string fingerprint() const;
  Lessons lessons() const;
  void restore(Lessons lessons);

 private:
  std::shared_ptr<const Network> network_;
  const EndgameTable& table_;
  uint64_t memory_;
  int threads_;
  mutable std::mutex mutex_;
  Lessons lessons_;
  bool is_rehearsing_ = false;
  std::vector<Claim> noted_;
  size_t notes_ = 0;
  std::vector<std::unique_ptr<MoveOrderer>> idle_;
};

}  // namespace kalaha
