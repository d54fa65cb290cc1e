// One thread's use of a guide: it ranks moves by how soon they are likely to settle a claim.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "agents/exact/guide/cost_model.h"
#include "agents/exact/quick_search.h"
#include "agents/search/search.h"

namespace kalaha {

/// A merit is in the units of a cost, and an `OpenMove` holds it as a whole number.
constexpr float kPriorityPerMerit = 1000;

/// The logarithm of the chance that a claim with this spare holds.
inline float log_chance(float spare) {
  return std::min(spare, 0.0F) - std::log(1 + std::exp(-std::abs(spare)));
}

class MoveOrderer {
 public:
  /// `memory` is for the trees of its look-ahead.
  MoveOrderer(std::shared_ptr<const Network> network, const EndgameTable& table, uint64_t memory);

  /// It looks ahead no further than is worth it for a claim of `most_cost`.
  void brief(std::shared_ptr<const CostModel> costs, float most_cost);

  /// Sets the `spare`, `cost` and `priority` of the open moves of a claim that has this `cost`. The
  /// dearer the claim, the longer a search improves on the network's values first.
  void rank(std::span<OpenMove* const> moves, float cost);

  /// By how many stones the network expects the claim to hold, and the cost that follows from that.
  float spare_of(Claim claim) const;
  float cost_of(Claim claim) const;
  /// The mover's lead after a short search. Nothing if the network predicts only results.
  std::optional<float> guess_lead(Position position);

  QuickSearch& quick_search() { return quick_search_; }

 private:
  Position shown(Claim claim) const;
  float spare_from(Claim claim, float value) const;
  float weigh(OpenMove& move, float value, float trust) const;
  Search& search_for(float cost);

  std::shared_ptr<const Network> network_;
  int table_stones_;
  uint64_t memory_;
  std::shared_ptr<const CostModel> costs_;
  float most_cost_ = 0;
  std::vector<std::unique_ptr<Search>> searches_;  ///< Each four times as long as the one before.
  QuickSearch quick_search_;
};

}  // namespace kalaha
