#include "evaluation/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kalaha {
namespace {

/// Normalised Elo for a lead of one standard deviation of a pair's score.
constexpr double kEloPerDeviation = 800 / std::numbers::ln10 / std::numbers::sqrt2;

}  // namespace

int64_t Pentanomial::pairs() const {
  return std::accumulate(counts.begin(), counts.end(), int64_t{0});
}

double Pentanomial::score() const {
  double sum = 0;
  for (int points = 0; points < 5; ++points) sum += double(counts[points]) * points / 4;
  return sum / double(pairs());
}

double Pentanomial::spread(double centre) const {
  double sum = 0;
  for (int points = 0; points < 5; ++points) {
    sum += double(counts[points]) * std::pow(points / 4.0 - centre, 2);
  }
  return sum / double(pairs());
}

Interval wilson_interval(double share, double trials) {
  const double pull = kZ95 * kZ95 / trials;
  const double centre = (share + pull / 2) / (1 + pull);
  const double radius = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
  return {std::max(centre - radius, 0.0), std::min(centre + radius, 1.0)};
}

double elo_from_score(double score) { return 400 * std::log10(score / (1 - score)); }

Rating rate(const Pentanomial& results) {
  const double score = results.score();
  const auto pairs = static_cast<double>(results.pairs());
  if (score == 0 || score == 1) {
    const double bound = elo_from_score(wilson_interval(1, pairs).low);
    return score == 1 ? Rating{bound, bound, {}} : Rating{-bound, {}, -bound};
  }
  // The match counts as so many coin tosses that their variance is the one seen. One imagined pair
  // of a coin's variance keeps the interval open when every pair scored the same.
  const double coin = score * (1 - score);
  const double variance = results.spread(score) + coin / pairs;
  const Interval interval = wilson_interval(score, pairs * std::max(coin / variance, 1.0));
  return {elo_from_score(score), elo_from_score(interval.low), elo_from_score(interval.high)};
}

std::optional<NormalisedElo> normalised_elo(const Pentanomial& results) {
  const double deviation = std::sqrt(results.spread(results.score()));
  if (deviation == 0) return std::nullopt;
  return NormalisedElo{kEloPerDeviation * (results.score() - 0.5) / deviation,
                       kEloPerDeviation * kZ95 / std::sqrt(double(results.pairs()))};
}

// The ratio for a normal mean in units of its deviation. The deviation is taken about 1/2, not
// about the mean: near equality the two agree, and this one does not vanish in a short run of wins.
double Sprt::log_likelihood_ratio(const Pentanomial& results) const {
  if (results.pairs() == 0) return 0;
  const auto expected_lead = [](double elo) { return elo / std::hypot(elo, kEloPerDeviation); };
  const double deviation = std::sqrt(results.spread(0.5));
  const double lead = deviation > 0 ? (results.score() - 0.5) / deviation : 0;
  const double lead0 = expected_lead(elo0);
  const double lead1 = expected_lead(elo1);
  return double(results.pairs()) * (lead1 - lead0) * (lead - (lead0 + lead1) / 2);
}

double Sprt::threshold() const { return std::log((1 - error_rate) / error_rate); }

Verdict Sprt::verdict(const Pentanomial& results) const {
  const double ratio = log_likelihood_ratio(results);
  if (std::abs(ratio) < threshold()) return Verdict::kUndecided;
  return ratio > 0 ? Verdict::kStronger : Verdict::kNotStronger;
}

}  // namespace kalaha
