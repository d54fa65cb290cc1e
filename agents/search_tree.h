// A node of the search tree, and the paper's formulas on it.
#pragma once

#include <Eigen/Core>

#include "agents/gumbel_search.h"

namespace kalaha {

/// A number for each pit, padded to fill a vector register.
using PitVector = Eigen::Array<float, 8, 1>;

/// The logit of an illegal move. Finite, so that no arithmetic on it gives NaN.
constexpr float kIllegal = -1e9F;

/// Below the root π′ is flattened. Otherwise a sharp prior keeps second moves from being visited,
/// and long searches stop improving.
constexpr float kInteriorSharpness = 0.5F;
/// The paper's c_visit.
constexpr float kVisitsToDoubleSlope = 12;

/// Values are for the player to move here.
struct SearchNode {
  static constexpr int32_t kUnvisited = 0;  ///< No edge leads to a root, so 0 is free.
  static constexpr int32_t kExact = -1;     ///< The game ends there, or the endgame table knows.

  PitVector logits;
  PitVector q;
  PitVector visits;
  PerPit<int32_t> children;
  int32_t parent;  ///< Negative for a root.
  Position position;
  float predicted;  ///< The network's value.
  float total_visits;
  // About the move that led here:
  float reward;
  Next next;
  uint8_t pit;
};
static_assert(sizeof(SearchNode) == 160);

inline int argmax(const PitVector& scores) {
  const float top = scores.maxCoeff();
  unsigned winners = 0;
  for (int pit = 0; pit < 8; ++pit) winners |= unsigned(scores[pit] == top) << pit;
  return *Moves(winners);
}

inline PitVector softmax(const PitVector& logits) {
  // The floor keeps the exponentials out of the slow subnormal range.
  const PitVector weights = (logits - logits.maxCoeff()).max(-60.0F).exp();
  return weights / weights.sum();
}

/// The search's estimate of a node that has visits. The network's own value counts as one visit,
/// and the others count as the mean of their moves, or all as the best move.
inline float value_of(const SearchNode& node, BackUp rule) {
  if (rule == BackUp::kMean) {
    return (node.predicted + (node.q * node.visits).sum()) / (1 + node.total_visits);
  }
  const float best = (node.q + (1 - node.visits.min(1.0F)) * kIllegal).maxCoeff();
  return (node.predicted + node.total_visits * best) / (1 + node.total_visits);
}

/// q for visited moves, and the network's value of the position for the others.
inline PitVector completed_q(const SearchNode& node) {
  return node.q + (1 - node.visits.min(1.0F)) * node.predicted;
}

/// logits + σ(completed q), whose softmax is the improved policy π′.
inline PitVector improved_logits(const SearchNode& node, float logits_per_stone) {
  return node.logits + logits_per_stone * completed_q(node);
}

/// Below the root: the move whose share of the visits lags furthest behind π′.
inline int select_interior(const SearchNode& node, float logits_per_stone) {
  if (node.total_visits == 0) return argmax(node.logits);
  const PitVector improved = softmax(kInteriorSharpness * improved_logits(node, logits_per_stone));
  const PitVector legal_only = (node.logits - kIllegal / 2).min(0.0F);
  return argmax(improved - node.visits / (1 + node.total_visits) + legal_only);
}

/// At the root: the best of the moves with `visits` visits by g + logits + σ(q). As in the paper,
/// σ steepens with the visits, so that a long search trusts its values over the prior.
inline int select_root(const SearchNode& root, const PitVector& gumbel, float logits_per_stone,
                       float visits) {
  const float slope = logits_per_stone * (1 + visits / kVisitsToDoubleSlope);
  const PitVector out_of_turn = (root.visits - visits).abs().min(1.0F) * (kIllegal / 2);
  return argmax(gumbel + improved_logits(root, slope) + out_of_turn);
}

}  // namespace kalaha
