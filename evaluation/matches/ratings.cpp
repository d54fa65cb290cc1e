#include "evaluation/matches/ratings.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

#include "support/mapped.h"

namespace kalaha {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Links = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

constexpr double kEloPerLogit = 400 / std::numbers::ln10;

/// (a, b) is set if a took points from b, or from someone who did, and so on. Then b cannot be
/// infinitely stronger than a. With `any_result`, it is enough that they met.
Links who_held_whom(int players, const std::vector<Match>& matches, bool any_result) {
  Links held = Matrix::Identity(players, players).array() > 0;
  for (const Match& match : matches) {
    held(match.pairing.agent, match.pairing.opponent) = any_result || match.results.score() > 0;
    held(match.pairing.opponent, match.pairing.agent) = any_result || match.results.score() < 1;
  }
  for (int via = 0; via < players; ++via) {
    for (int to = 0; to < players; ++to) {
      if (held(via, to)) held.col(to) = held.col(to) || held.col(via);
    }
  }
  return held;
}

/// A match as the fit sees it.
struct Evidence {
  Pairing pairing;
  double pairs;
  double score;
  /// The variance of its points, taken from the match's own interval, so one for each way.
  double variance_down = 0;
  double variance_up = 0;
  double variance_seen = 0;

  double expected(const Vector& strengths) const {
    return 1 / (1 + std::exp(strengths[pairing.opponent] - strengths[pairing.agent]));
  }
  double information(const Vector& strengths) const {
    const double chance = expected(strengths);
    return pairs * chance * (1 - chance);
  }
};

double logit(double score) { return std::log(score / (1 - score)); }

/// A sweep that nothing else balances has no finite fit. All such sweeps between two groups of
/// players count as half a game short, together.
std::vector<Evidence> evidence_of(const std::vector<Match>& matches, const Links& held) {
  const auto group_of = [&](int player) {
    int first = 0;
    while (!held(player, first) || !held(first, player)) ++first;
    return first;
  };
  std::vector<int> groups(held.rows());
  for (int player = 0; player < held.rows(); ++player) groups[player] = group_of(player);
  Matrix between = Matrix::Zero(held.rows(), held.rows());
  for (const Match& match : matches)
    between(groups[match.pairing.agent], groups[match.pairing.opponent]) +=
        double(match.results.pairs());

  std::vector<Evidence> evidence;
  for (const Match& match : matches) {
    const int one = groups[match.pairing.agent];
    const int other = groups[match.pairing.opponent];
    const auto pairs = static_cast<double>(match.results.pairs());
    // Such sweeps share the interval of one long sweep.
    Pentanomial pooled = match.results;
    if (one != other)
      pooled.counts[pooled.score() > 0 ? 4 : 0] =
          int64_t(between(one, other) + between(other, one));
    const auto all_pairs = static_cast<double>(pooled.pairs());
    const double slack = one == other ? 0 : 0.25 / all_pairs;
    const double score = std::clamp(pooled.score(), slack, 1 - slack);
    // Wilson's interval is, in logits, 2 asinh(margin / 2) to each side of a plain normal margin.
    const auto variance_for = [&](double end) {
      if (score == 0 || score == 1 || end <= 0 || end >= 1) return 0.0;
      const double margin = 2 * std::sinh(std::abs(logit(end) - logit(score)) / 2);
      return pairs * all_pairs * std::pow(margin / kZ95 * score * (1 - score), 2);
    };
    const Interval interval = score_interval(pooled);
    evidence.push_back({match.pairing, pairs, score, variance_for(interval.low),
                        variance_for(interval.high),
                        pairs * match.results.spread(match.results.score())});
  }
  return evidence;
}

void add_link(Matrix& matrix, Pairing pairing, double weight) {
  matrix(pairing.agent, pairing.agent) += weight;
  matrix(pairing.opponent, pairing.opponent) += weight;
  matrix(pairing.agent, pairing.opponent) -= weight;
  matrix(pairing.opponent, pairing.agent) -= weight;
}

/// The inverse of the information matrix, with the last player held at zero.
Matrix inverse_information(const std::vector<Evidence>& evidence, const Vector& strengths) {
  const Eigen::Index free = strengths.size() - 1;
  // The trifle keeps players who are not linked to the last from drifting.
  Matrix information = 1e-10 * Matrix::Identity(free + 1, free + 1);
  for (const Evidence& match : evidence)
    add_link(information, match.pairing, match.information(strengths));
  Matrix inverse = Matrix::Zero(free + 1, free + 1);
  const Eigen::LDLT<Matrix> factors(information.topLeftCorner(free, free));
  // Column by column, since Eigen's kernels for whole matrices take long to compile.
  for (Eigen::Index i = 0; i < free; ++i)
    inverse.col(i).head(free) = factors.solve(Vector::Unit(free, i));
  return inverse;
}

/// Newton's method, with steps of at most one logit.
Vector fit(int players, const std::vector<Evidence>& evidence) {
  Vector strengths = Vector::Zero(players);
  for (int iteration = 0; iteration < 500; ++iteration) {
    Vector gradient = Vector::Zero(players);
    for (const Evidence& match : evidence) {
      const double surplus = match.pairs * (match.score - match.expected(strengths));
      gradient[match.pairing.agent] += surplus;
      gradient[match.pairing.opponent] -= surplus;
    }
    const Vector step = inverse_information(evidence, strengths) * gradient;
    const double length = step.cwiseAbs().maxCoeff();
    strengths += step / std::max(length, 1.0);
    if (length < 1e-5) break;
  }
  return strengths;
}

/// The variance of the gradient, measured opening by opening. All matches share their openings, so
/// this allows for the likeness of games within a pair and across matches.
Matrix gradient_variance(int players, const std::vector<Match>& matches) {
  Matrix variance = Matrix::Zero(players, players);
  size_t openings = 0;
  std::vector<double> scores;
  for (const Match& match : matches) {
    openings = std::max(openings, match.half_points.size());
    scores.push_back(match.results.score());
  }
  for (size_t opening = 0; opening < openings; ++opening) {
    Vector surplus = Vector::Zero(players);
    for (size_t i = 0; i < matches.size(); ++i) {
      if (opening >= matches[i].half_points.size()) continue;
      const double over = matches[i].half_points[opening] / 4.0 - scores[i];
      surplus[matches[i].pairing.agent] += over;
      surplus[matches[i].pairing.opponent] -= over;
    }
    variance += surplus * surplus.transpose();
  }
  return variance;
}

/// How far one player's strength may be below its fit, and how far above, in logits. `influence`
/// is what a point for each player would add to it. A normal margin is too wide where a lopsided
/// match is the weak link, and is bent as Wilson's is, for the length of the links that it crosses.
Interval margins_of(const Vector& influence, const Matrix& spread,
                    const std::vector<Evidence>& evidence, const std::vector<double>& information) {
  const double seen = influence.dot(spread * influence);
  std::array<double, 2> variances = {seen, seen};
  double squares = 0;
  double cubes = 0;
  for (size_t i = 0; i < evidence.size(); ++i) {
    const Evidence& match = evidence[i];
    const double effect = influence[match.pairing.agent] - influence[match.pairing.opponent];
    variances[effect > 0 ? 0 : 1] += effect * effect * (match.variance_down - match.variance_seen);
    variances[effect > 0 ? 1 : 0] += effect * effect * (match.variance_up - match.variance_seen);
    squares += information[i] * effect * effect;
    cubes += information[i] * effect * effect * std::abs(effect);
  }
  const double share = cubes / (squares * squares);  // Of the whole distance, in a typical link.
  const auto bent = [&](double variance) {
    return 2 / share * std::asinh(kZ95 * std::sqrt(std::max(variance, 0.0)) * share / 2);
  };
  return {bent(variances[0]), bent(variances[1])};
}

}  // namespace

std::vector<JointRating> rate_players(int players, const std::vector<Match>& matches) {
  const Links linked = who_held_whom(players, matches, true);
  const Links held = who_held_whom(players, matches, false);
  const std::vector<Evidence> evidence = evidence_of(matches, held);
  const Vector strengths = fit(players, evidence);
  const Matrix inverse = inverse_information(evidence, strengths);
  const Matrix spread = gradient_variance(players, matches);
  const auto information =
      mapped(evidence, [&](const Evidence& match) { return match.information(strengths); });

  const int anchor = players - 1;
  std::vector<JointRating> ratings(players);
  ratings[anchor].rating = {0, 0, 0};
  for (int player = 0; player < anchor; ++player) {
    if (!linked(player, anchor)) continue;
    const double elo = kEloPerLogit * strengths[player];
    const Interval margins = margins_of(inverse.col(player), spread, evidence, information);
    Rating rating = {elo, {}, {}};
    if (held(player, anchor)) rating.low = elo - kEloPerLogit * margins.low;
    if (held(anchor, player)) rating.high = elo + kEloPerLogit * margins.high;
    if (!rating.low || !rating.high) rating.elo = rating.low.value_or(rating.high.value_or(elo));
    ratings[player] = {rating, elo};
  }
  return ratings;
}

}  // namespace kalaha
