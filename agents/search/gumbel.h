// Gumbel AlphaZero (Danihelka et al., 2022), with the defaults of its authors' library, mctx.
#pragma once

#include "agents/search/tree.h"

namespace kalaha {

/// v_mix (appendix D): the network's value, moved toward the visited moves' q as visits come in.
inline double mixed_value(const Node& node) {
  const double visits = node.visits.sum();
  const Scores weights = node.prior * node.visits.min(1);
  const double mean_q = (weights * node.q()).sum() / (weights.sum() + 1e-300);  // 0 with no visits.
  return (node.value + visits * mean_q) / (1 + visits);
}

/// Completed q (section 4): a move without visits is taken to be worth the mixed value.
inline Scores completed_q(const Node& node) {
  return where(node.visits > 0, node.q(), mixed_value(node));
}

/// From 0 for the least to 1 for the greatest. As in mctx, all of the board's pits count.
inline Scores rescaled(const Scores& q, int pits) {
  const double least = q.head(pits).minCoeff();
  return (q - least) / std::max(q.head(pits).maxCoeff() - least, 1e-8);
}

/// σ (section 3) turns values into logits. The more visits, the more they weigh against the prior.
inline Scores sigma(const Scores& rescaled_q, const Node& node, const SearchSettings& settings) {
  return (settings.c_visit + node.visits.maxCoeff()) * settings.c_scale * rescaled_q;
}

/// logits + σ(completed q). Their softmax is the improved policy π′ (section 4).
inline Scores improved_logits(const Node& node, int pits, const SearchSettings& settings) {
  return node.logits + sigma(rescaled(completed_q(node), pits), node, settings);
}

/// Below the root (section 5): how far each move's share of the visits is behind its π′.
inline Scores shortfall(const Node& node, const Scores& improved_policy) {
  return improved_policy - node.visits / (1 + node.visits.sum());
}

/// Sequential halving (section 3): each phase shares its simulations evenly, and the better half of
/// the moves go on. So simulation i goes to the best move that has exactly `schedule[i]` visits.
inline std::vector<int> halving_schedule(int moves, int simulations) {
  std::vector<int> schedule;
  schedule.reserve(simulations + moves);
  const int phases = std::max(1, static_cast<int>(std::bit_width(unsigned(moves - 1))));
  for (int left = moves, visits = 0; std::ssize(schedule) < simulations;) {
    for (int i = std::max(1, simulations / (phases * left)); i > 0; --i)
      schedule.insert(schedule.end(), left, visits++);
    left = std::min(moves, std::max(2, left / 2));
  }
  schedule.resize(simulations);
  return schedule;
}

struct Gumbel {
  Gumbel(const SearchParts& parts, const Root& root, const Node& /*node*/)
      : settings(parts.settings), pits(parts.network->rules().pits()) {
    const Moves moves = legal_moves(root.position);
    schedule =
        halving_schedule(std::min(settings.considered_moves, moves.size()), settings.simulations);
    for (const int pit : moves) noise[pit] = root.random ? root.random->gumbel() : 0;
  }

  int select(const Node& node) const {
    if (node.parent == nullptr) return best_with(node, schedule[size_t(node.visits.sum())]);
    if (node.visits.sum() == 0) return node.argmax(node.logits);  // π′ is still the prior.
    return node.argmax(shortfall(node, policy(node)));
  }
  int move(const Node& root) const { return best_with(root, root.visits.maxCoeff()); }
  Scores policy(const Node& node) const { return softmax(improved_logits(node, pits, settings)); }

  /// At the root: the greatest g + logits + σ(q) among the moves with this many visits.
  int best_with(const Node& root, double visits) const {
    const Scores scores = noise + improved_logits(root, pits, settings);
    return root.argmax(where(root.visits == visits, scores, -HUGE_VAL));
  }

  const SearchSettings& settings;
  int pits;
  std::vector<int> schedule;
  Scores noise = Scores::Zero();  ///< g. The greatest g + logits is a draw from the prior.
};

}  // namespace kalaha
