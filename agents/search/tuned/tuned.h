// Our search: Gumbel AlphaZero with eight departures, which docs/how-it-learns.md explains and
// measures. plain.cpp says what it computes, and forest.cpp computes the same fast.
#pragma once

#include "agents/search/search.h"

namespace kalaha {

enum class Departure : uint8_t {
  kSlope,   ///< Values stay in stones, and σ is a slope.
  kGuess,   ///< An unvisited move's q is guessed from its logit.
  kBest,    ///< A node backs up its best move, not the mean.
  kFlat,    ///< One rule shares out the visits in every node, and the root has no halving.
  kForced,  ///< A forced move gets no node.
  kProofs,  ///< A line that is played out is not visited again.
  kSoft,    ///< A node is worth more than its best move if others come close.
  kDoubt,   ///< The network's doubt decides where to look, and what to believe.
};

inline std::vector<std::string> departure_names() {
  return {"slope", "guess", "best", "flat", "forced", "proofs", "soft", "doubt"};
}

/// It goes up when the search's moves change, so that figures from two editions are not compared.
constexpr int kTunedEdition = 2;

constexpr size_t kTunedNodeBytes = 224;

/// The same results, bit for bit. Only the plain one can do `without` a departure.
std::unique_ptr<Search> make_forest(const SearchParts& parts);
std::unique_ptr<Search> make_plain_tuned(const SearchParts& parts);

}  // namespace kalaha
