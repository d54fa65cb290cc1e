// PUCT, the search of AlphaZero (Silver et al., 2018).
#pragma once

#include "agents/search/tree.h"

namespace kalaha {

/// Q + U. Dividing by a win's worth puts an outcome network's q between -1 and 1, and a move
/// without visits has a q of 0.
inline Scores puct_scores(const Node& node, double c_puct) {
  return node.q() / kWinWorth +
         c_puct * node.prior * std::sqrt(1 + node.visits.sum()) / (1 + node.visits);
}

/// A random policy. The smaller `alpha`, the more of it falls on one move.
inline Scores dirichlet(Moves moves, double alpha, Random& random) {
  Scores weights = Scores::Zero();
  for (const int move : moves) weights[move] = random.gamma(alpha);
  return weights / weights.sum();
}

/// P = (1 - ε) p + ε η, so that the root tries moves that the network has written off.
inline Scores with_noise(const Scores& prior, const Scores& noise, double share) {
  return (1 - share) * prior + share * noise;
}

/// π, the policy target. With no simulations there is only the prior.
inline Scores visit_shares(const Node& root) {
  return root.visits.sum() > 0 ? root.visits / root.visits.sum() : root.prior;
}

/// The prior only breaks ties.
inline int most_visited(const Node& root) { return root.argmax(root.visits + root.prior / 2); }

/// A temperature of 1. The root must have visits.
inline int draw_by_visits(const Node& root, Random& random) {
  int move = 0;
  for (double visit = random.below(int(root.visits.sum())); visit >= root.visits[move]; ++move)
    visit -= root.visits[move];
  return move;
}

class Puct {
 public:
  Puct(const SearchParts& parts, const Root& root, Node& node)
      : settings_(parts.settings), root_(root) {
    if (root.random == nullptr) return;
    const Scores noise =
        dirichlet(legal_moves(root.position), settings_.dirichlet_alpha, *root.random);
    node.prior = with_noise(node.prior, noise, settings_.dirichlet_share);
  }

  int select(const Node& node) const { return node.argmax(puct_scores(node, settings_.c_puct)); }

  int move(const Node& root) const {
    const bool draws = root_.random != nullptr && settings_.simulations > 0 &&
                       root_.moves_made < settings_.temperature_moves;
    return draws ? draw_by_visits(root, *root_.random) : most_visited(root);
  }

  static Scores policy(const Node& root) { return visit_shares(root); }

 private:
  const SearchSettings& settings_;
  Root root_;
};

}  // namespace kalaha
