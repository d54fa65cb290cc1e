// The forest's node, packed for speed, and the tuned search's formulas on it.
#pragma once

#include "agents/search/tuned/pit_vector.h"
#include "agents/search/tuned/tuned.h"

namespace kalaha {

/// A move of a node, in one word.
class Edge {
 public:
  static constexpr int kMaxNodes = INT32_MAX / 8;

  /// No edge: above a root, or beyond a move whose value is exact.
  Edge() = default;
  Edge(int node, int pit) : word_(8 * node + pit) {}

  bool exists() const { return word_ >= 0; }
  int node() const { return word_ >> 3; }
  int pit() const { return word_ & 7; }
  bool operator==(const Edge&) const = default;

 private:
  int32_t word_ = -1;
};

/// Values are for the player to move here.
struct TunedNode {
  PitVector logits;  ///< The largest is 0.
  PitVector q;       ///< Until a move is visited, a guess from the value and its logit.
  PitVector visits;
  /// Where the next visit to each move will leave the tree. Back-up keeps this up to date, so a
  /// simulation need not walk down. None if the move is proven.
  std::array<Edge, 8> frontier;
  Position position;
  float predicted;  ///< The network's value.
  float total_visits;
  Edge parent;
  // The parent's q is `reward` plus or minus this node's value.
  int16_t reward;
  Next next;
  uint8_t unproven;  ///< A bit for each legal move whose value is not yet exact.
};
static_assert(sizeof(TunedNode) == kTunedNodeBytes);

/// Our completed q: each logit that a move trails the best by is taken to cost a fixed amount.
inline PitVector guessed_q(float predicted, const PitVector& logits) {
  return predicted + kStonesPerLogit * logits;
}

/// The search's estimate of a node that has visits. The network's own value is blended with the
/// mean over the visits, or with the best move.
inline float value_of(const TunedNode& node, bool backs_up_mean) {
  if (node.unproven == 0) return node.q.maxCoeff();
  if (backs_up_mean) {
    return (node.predicted + sum_of(node.q * node.visits)) / (1 + node.total_visits);
  }
  const float best = (node.q + (node.visits.min(1.0F) - 1) * kUnvisitedDiscount).maxCoeff();
  return (kOwnVisits * node.predicted + node.total_visits * best) /
         (kOwnVisits + node.total_visits);
}

/// logits + σ(q), whose softmax is the improved policy π′.
inline PitVector improved_logits(const TunedNode& node, float prior_weight,
                                 float logits_per_stone) {
  return prior_weight * node.logits + logits_per_stone * node.q;
}

/// Below the root: the unproven move with the greatest sqrt(π′) / (1 + N).
inline int select_interior(const TunedNode& node, float logits_per_stone) {
  return argmax(kInteriorSharpness * improved_logits(node, kPriorInChoice, logits_per_stone) -
                rough_log(1 + node.visits) + only(Moves(node.unproven)));
}

/// At the root: the best of the moves with `visits` visits by g + logits + σ(q). As in the paper,
/// σ steepens with the visits, so that a long search trusts its values over the prior.
inline int select_root(const TunedNode& root, const PitVector& gumbel, float logits_per_stone,
                       float visits) {
  const float slope = logits_per_stone * (1 + visits * (1 / kVisitsToDoubleSlope));
  const PitVector out_of_turn = (root.visits - visits).abs().min(1.0F) * (kIllegal / 2);
  return argmax(gumbel + improved_logits(root, kPriorInChoice, slope) + out_of_turn);
}

}  // namespace kalaha
