// Our search: Gumbel AlphaZero with six departures, which docs/how-it-learns.md explains and
// measures. plain.cpp says what it computes, and forest.cpp computes the same fast.
#pragma once

#include "agents/search/search.h"

namespace kalaha {

enum class Departure : uint8_t {
  kSlope,   ///< Values stay in stones, and σ is a fixed slope.
  kGuess,   ///< An unvisited move's q is guessed from its logit.
  kBest,    ///< A node backs up its best move, not the mean.
  kFlat,    ///< Below the root, visits follow a flattened π′.
  kForced,  ///< A forced move gets no node.
  kProofs,  ///< A line that is played out is not visited again.
};

inline std::vector<std::string> departure_names() {
  return {"slope", "guess", "best", "flat", "forced", "proofs"};
}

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

constexpr size_t kTunedNodeBytes = 160;

/// The same results, bit for bit. Only the plain one can do `without` a departure.
std::unique_ptr<Search> make_forest(const SearchParts& parts);
std::unique_ptr<Search> make_plain_tuned(const SearchParts& parts);

}  // namespace kalaha
