// The tuned search's formulas, for both of its twins. docs/how-it-learns.md works through them.
#pragma once

#include "agents/search/tuned/pit_vector.h"
#include "agents/search/tuned/tuned.h"

namespace kalaha {

/// The logarithm of a doubt is held between these. The least is also that of an exact value.
constexpr float kLeastLogDoubt = -2.5F;
constexpr float kMostLogDoubt = 3;
/// In the policy target, the logits settle on how much each move loses. With the paper's weight of
/// 1 they would sharpen without end.
constexpr float kPriorInTarget = 0.75F;
/// Self-play draws its move, and one that trails by this many stones is e times less likely.
constexpr float kExplorationStones = 0.5F;

/// What a node knows of its moves. Values are for the player who makes them.
struct MoveStats {
  PitVector logits;  ///< The largest is 0.
  PitVector q;       ///< Until a move is visited, a guess from the value and its logit.
  PitVector visits;
  /// The logarithm of the doubt of the position where the move's best line ends. Until the move is
  /// visited, that is the node itself.
  PitVector line_doubt;
};

/// What the network says of a node itself.
struct OwnView {
  float value;
  float log_doubt;
  float limit;  ///< The most that the position can be worth to either player.
  /// 1 over the temperature, which grows with the square root of the doubt.
  float sharpness;
};

inline float log_doubt_of(const Network& network, const Prediction& prediction, Position position,
                          const TunedConstants& constants) {
  const int at_stake = position.stones_in_play() * (network.rules().has_relay() ? 2 : 1);
  const float log_doubt = network.has_doubt()
                              ? prediction.log_doubt
                              : rough_log(float(at_stake) / constants.stones_per_doubt);
  return std::min(std::max(log_doubt, kLeastLogDoubt), kMostLogDoubt);
}

inline OwnView own_view(float value, float log_doubt, float limit,
                        const TunedConstants& constants) {
  return {std::min(std::max(value, -limit), limit), log_doubt, limit,
          rough_exp(-0.5F * log_doubt) / constants.temperature};
}

/// Before any visit. Each logit that a move trails the best by is taken to cost a fixed amount.
inline MoveStats first_stats(const Prediction& prediction, Moves moves, const OwnView& own,
                             const TunedConstants& constants) {
  PitVector logits = logits_of(prediction, moves);
  logits -= logits.maxCoeff();
  return {logits, own.value + constants.stones_per_logit * logits + only(moves), PitVector::Zero(),
          PitVector::Constant(own.log_doubt)};
}

/// Where to look. `merit` is the logarithm of how much each move matters. A move's share of the
/// visits is that, times a power of its line's doubt, and the next visit goes where most is owed.
inline int most_urgent(const PitVector& merit, const MoveStats& stats, Moves unproven,
                       const TunedConstants& constants) {
  return argmax(merit + constants.pull_of_doubt * stats.line_doubt - rough_log(1 + stats.visits) +
                only(unproven));
}

inline float cooled(float sharpness, float visits, const TunedConstants& constants) {
  return sharpness * (1 + visits * (1 / constants.visits_to_cool));
}

/// A little more than the `best` q, since a move that comes close may turn out to be better.
inline float soft_maximum(const PitVector& q, float best, float sharpness) {
  return best + rough_log(sum_of(rough_exp((sharpness * (q - best)).max(-20.0F)))) / sharpness;
}

/// What to believe: the network's own value and the `searched` one, each weighed by 1 over its
/// doubt, and the second also by the visits.
inline float blended_value(const OwnView& own, float searched, float line_doubt, float visits,
                           const TunedConstants& constants) {
  const float weight = constants.own_visits * rough_exp(line_doubt - own.log_doubt);
  return std::min((weight * own.value + visits * searched) / (weight + visits), own.limit);
}

/// The published searches' value, in which the network's own counts as one visit.
inline float mean_value(const OwnView& own, const MoveStats& stats, float visits) {
  return (own.value + sum_of(stats.q * stats.visits)) / (1 + visits);
}

/// The logits that a stone adds in the policy target. Where the doubt is great, it says less.
inline float target_slope(const OwnView& own, float logits_per_stone) {
  return logits_per_stone * rough_exp(-0.5F * own.log_doubt);
}

/// The greatest of this plus some logits is a draw from their softmax. Outside self-play it is 0.
inline PitVector gumbel_noise(const Root& root) {
  PitVector noise = PitVector::Zero();
  if (root.random == nullptr) return noise;
  for (const int pit : legal_moves(root.position)) noise[pit] = root.random->gumbel();
  return noise;
}

/// Self-play needs no more than a value for a forced move, and the next search improves on that.
inline int budget_for(const Root& root, int simulations) {
  const bool is_forced = root.random != nullptr && legal_moves(root.position).size() == 1;
  return is_forced ? std::min(simulations, 1) : simulations;
}

/// Of the visited moves, the one with the greatest score.
inline int best_visited(const MoveStats& stats, const PitVector& scores) {
  return argmax(scores + (1 - stats.visits.min(1.0F)) * kIllegal);
}

/// The result's two moves. A guess is not trusted with the best one, but self-play may try it.
inline SearchResult chosen_moves(const MoveStats& stats, bool is_proven, const Root& root,
                                 const TunedConstants& constants) {
  const PitVector scores = stats.q + (is_proven ? 0 : constants.prior_in_choice) * stats.logits;
  const int best = stats.visits.maxCoeff() > 0 ? best_visited(stats, scores) : argmax(stats.logits);
  if (root.random == nullptr) return {best, best};
  return {argmax(scores + kExplorationStones * gumbel_noise(root)), best};
}

/// The result's figures for each move. `target` has the logits of the policy to be learned.
inline void fill_moves(SearchResult& result, Position position, const MoveStats& stats,
                       const PitVector& target) {
  const PitVector policy = softmax(target);
  for (const int pit : legal_moves(position)) {
    result.policy[pit] = policy[pit];
    result.q[pit] = stats.q[pit];
    result.visits[pit] = static_cast<int>(stats.visits[pit]);
  }
}

}  // namespace kalaha
