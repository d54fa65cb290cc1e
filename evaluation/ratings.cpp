#include "evaluation/ratings.h"

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

namespace kalaha {
namespace {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Links = Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic>;

constexpr double kEloPerLogit = 400 / std::numbers::ln10;

/// (a, b) is set if a took points from b, or from someone who did, and so on. Then b cannot be
/// infinitely stronger than a.
Links who_held_whom(int players, const std::vector<Match>& matches) {
  Links held = Matrix::Identity(players, players).array() > 0;
  for (const Match& match : matches) {
    held(match.pairing.agent, match.pairing.opponent) = match.results.score() > 0;
    held(match.pairing.opponent, match.pairing.agent) = match.results.score() < 1;
  }
  for (int via = 0; via < players; ++via) {
    for (int from = 0; from < players; ++from) {
      if (held(from, via)) held.row(from) = held.row(from) || held.row(via);
    }
  }
  return held;
}

/// A match as the fit sees it.
struct Evidence {
  Pairing pairing;
  double pairs;
  double score;

  double expected(const Vector& strengths) const {
    return 1 / (1 + std::exp(strengths[pairing.opponent] - strengths[pairing.agent]));
  }
};

void add_link(Matrix& matrix, Pairing pairing, double weight) {
  matrix(pairing.agent, pairing.agent) += weight;
  matrix(pairing.opponent, pairing.opponent) += weight;
  matrix(pairing.agent, pairing.opponent) -= weight;
  matrix(pairing.opponent, pairing.agent) -= weight;
}

/// The inverse of the information matrix, with the last player held at zero.
Matrix inverse_information(const std::vector<Evidence>& evidence, const Vector& strengths) {
  const Eigen::Index free = strengths.size() - 1;
  Matrix information = Matrix::Zero(free + 1, free + 1);
  for (const Evidence& match : evidence) {
    const double expected = match.expected(strengths);
    add_link(information, match.pairing, match.pairs * expected * (1 - expected));
  }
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
    if (length < 1e-9) break;
  }
  return strengths;
}

/// The variance of the gradient, measured opening by opening. All matches share their openings, so
/// this allows for the likeness of games within a pair and across matches. As in `rate`, each match
/// adds one imagined pair.
Matrix gradient_variance(const std::vector<Match>& matches, const std::vector<Evidence>& evidence,
                         const Vector& strengths) {
  Matrix variance = Matrix::Zero(strengths.size(), strengths.size());
  size_t openings = 0;
  for (size_t i = 0; i < matches.size(); ++i) {
    const double expected = evidence[i].expected(strengths);
    const double score = matches[i].results.score();
    // A sweep shows no spread at all, so it is given that of coin tosses.
    const double imagined = score == 0 || score == 1 ? evidence[i].pairs : 1;
    add_link(variance, matches[i].pairing, imagined * expected * (1 - expected));
    openings = std::max(openings, matches[i].half_points.size());
  }
  for (size_t opening = 0; opening < openings; ++opening) {
    Vector surplus = Vector::Zero(strengths.size());
    for (const Match& match : matches) {
      if (opening >= match.half_points.size()) continue;
      const double over = match.half_points[opening] / 4.0 - match.results.score();
      surplus[match.pairing.agent] += over;
      surplus[match.pairing.opponent] -= over;
    }
    variance += surplus * surplus.transpose();
  }
  return variance;
}

}  // namespace

std::vector<Rating> rate_players(int players, const std::vector<Match>& matches) {
  const Rating anchored = {0, 0, 0};
  if (players == 2) return {rate(matches.at(0).results), anchored};

  // A sweep that nothing else balances has no finite fit. It counts as half a game short of one.
  const Links held = who_held_whom(players, matches);
  std::vector<Evidence> evidence;
  for (const Match& match : matches) {
    const auto [agent, opponent] = match.pairing;
    const auto pairs = static_cast<double>(match.results.pairs());
    const double slack = held(agent, opponent) && held(opponent, agent) ? 0 : 0.25 / pairs;
    evidence.push_back({match.pairing, pairs, std::clamp(match.results.score(), slack, 1 - slack)});
  }
  const Vector strengths = fit(players, evidence);
  const Matrix inverse = inverse_information(evidence, strengths);
  const Matrix spread = gradient_variance(matches, evidence, strengths);

  const int anchor = players - 1;
  std::vector<Rating> ratings(players, anchored);
  for (int player = 0; player < anchor; ++player) {
    const double elo = kEloPerLogit * strengths[player];
    const Vector influence = inverse.col(player);
    const double margin = kEloPerLogit * kZ95 * std::sqrt(influence.dot(spread * influence));
    ratings[player] = {elo, elo - margin, elo + margin};
    if (!held(player, anchor)) ratings[player].low.reset();
    if (!held(anchor, player)) ratings[player].high.reset();
  }
  return ratings;
}

}  // namespace kalaha
