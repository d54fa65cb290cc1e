// A node of the search tree, and the paper's formulas on it.
#pragma once

#include <Eigen/Core>
#include <bit>
#include <numbers>

#include "agents/gumbel_search.h"

namespace kalaha {

/// A number for each pit, padded to fill a vector register.
using PitVector = Eigen::Array<float, 8, 1>;

/// The logit of an illegal move. Finite, so that no arithmetic on it gives NaN.
constexpr float kIllegal = -1e9F;

/// An unvisited move's q is the node's value, less this for each logit that it trails the best by.
constexpr float kStonesPerLogit = 0.4F;
/// What such a guess must beat the visited moves by to count as a node's best.
constexpr float kUnvisitedDiscount = 0.5F;
/// The network's own value of a node weighs as much as this many visits.
constexpr float kOwnVisits = 0.5F;
/// Since q starts from the logits, they get less than the paper's weight of 1. In choosing a move
/// the values soon know better. In the policy target, the logits settle on how much each move
/// loses, where with a weight of 1 they would sharpen without end.
constexpr float kPriorInChoice = 0.2F;
constexpr float kPriorInTarget = 0.75F;
/// Below the root π′ is flattened. Otherwise second moves are rarely visited, and long searches
/// stop improving.
constexpr float kInteriorSharpness = 0.5F;
/// The paper's c_visit.
constexpr float kVisitsToDoubleSlope = 12;

/// A move in the tree: eight times its node's number, plus its pit.
using Edge = int32_t;
/// In place of an edge: every line is played out, or in the endgame table, so the value is exact.
constexpr Edge kProven = -1;
constexpr Edge kNoParent = -1;

/// Values are for the player to move here.
struct SearchNode {
  PitVector logits;  ///< The largest is 0.
  PitVector q;       ///< Until a move is visited, a guess from the value and its logit.
  PitVector visits;
  /// Where the next visit to each move will leave the tree. Back-up keeps this up to date, so a
  /// simulation need not walk down.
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
static_assert(sizeof(SearchNode) == 160);

/// 1 for the pits in a set of moves, and 0 for the others.
inline PitVector indicator(unsigned moves) {
  static constexpr auto kRows = [] {
    std::array<std::array<float, 8>, 1 << kMaxPits> rows = {};
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t pit = 0; pit < 8; ++pit) rows[row][pit] = static_cast<float>(row >> pit & 1);
    }
    return rows;
  }();
  return PitVector::Map(kRows[moves].data());
}

/// Each score carries its pit in its last three bits, so that one maximum finds both.
inline int argmax(PitVector scores) {
  scores += 1e-30F;  // Those bits would make a zero subnormal, which some programs flush away.
#pragma GCC unroll 1
  for (unsigned pit = 0; pit < 8; ++pit) {
    scores[pit] = std::bit_cast<float>((std::bit_cast<uint32_t>(scores[pit]) & ~7U) | pit);
  }
  return static_cast<int>(std::bit_cast<uint32_t>(scores.maxCoeff()) & 7);
}

/// A float's bits are its logarithm, with straight lines between the powers of two. Unlike the
/// library's, this is the same on every processor.
inline PitVector rough_log(PitVector numbers) {
#pragma GCC unroll 1
  for (int pit = 0; pit < 8; ++pit) {
    numbers[pit] = static_cast<float>(std::bit_cast<int32_t>(numbers[pit]) - 0x3f80'0000);
  }
  return numbers * (std::numbers::ln2_v<float> * 0x1p-23F);
}

/// In one order, where Eigen's depends on the size of the processor's vectors.
inline float sum_of(const PitVector& x) {
  return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
}

inline PitVector softmax(const PitVector& logits) {
  // The floor keeps the exponentials out of the slow subnormal range.
  const PitVector weights = (logits - logits.maxCoeff()).max(-60.0F).exp();
  return weights / sum_of(weights);
}

/// The search's estimate of a node that has visits. The network's own value is blended with the
/// mean over the visits, or with the best move.
inline float value_of(const SearchNode& node, BackUp rule) {
  if (node.unproven == 0) return node.q.maxCoeff();
  if (rule == BackUp::kMean) {
    return (node.predicted + sum_of(node.q * node.visits)) / (1 + node.total_visits);
  }
  const float best = (node.q + (node.visits.min(1.0F) - 1) * kUnvisitedDiscount).maxCoeff();
  return (kOwnVisits * node.predicted + node.total_visits * best) /
         (kOwnVisits + node.total_visits);
}

/// logits + σ(q), whose softmax is the improved policy π′.
inline PitVector improved_logits(const SearchNode& node, float prior_weight,
                                 float logits_per_stone) {
  return prior_weight * node.logits + logits_per_stone * node.q;
}

/// Below the root: the unproven move with the most π′ for each visit, so that visits follow π′.
inline int select_interior(const SearchNode& node, float logits_per_stone) {
  return argmax(kInteriorSharpness * improved_logits(node, kPriorInChoice, logits_per_stone) -
                rough_log(1 + node.visits) + (1 - indicator(node.unproven)) * kIllegal);
}

/// At the root: the best of the moves with `visits` visits by g + logits + σ(q). As in the paper,
/// σ steepens with the visits, so that a long search trusts its values over the prior.
inline int select_root(const SearchNode& root, const PitVector& gumbel, float logits_per_stone,
                       float visits) {
  const float slope = logits_per_stone * (1 + visits * (1 / kVisitsToDoubleSlope));
  const PitVector out_of_turn = (root.visits - visits).abs().min(1.0F) * (kIllegal / 2);
  return argmax(gumbel + improved_logits(root, kPriorInChoice, slope) + out_of_turn);
}

}  // namespace kalaha
