#include "evaluation/matches/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kalaha {
namespace {

/// Normalised Elo for a lead of one standard deviation of a pair's score.
constexpr double kEloPerDeviation = 800 / std::numbers::ln10 / std::numbers::sqrt2;

/// The least mean of any five chances that Pearson's test would not reject for these counts. By
/// duality it is the greatest of (the mean of sqrt(score + shift))² / (1 + z²/n) - shift, which is
/// concave in the shift. That rises with every score, and for two outcomes it is Wilson's bound.
double least_plausible_score(const Pentanomial& results) {
  const auto pairs = static_cast<double>(results.pairs());
  const auto bound = [&](double shift) {
    double root = 0;
    for (int points = 0; points < 5; ++points)
      root += double(results.counts[points]) / pairs * std::sqrt(points / 4.0 + shift);
    return root * root / (1 + kZ95 * kZ95 / pairs) - shift;
  };
  double low = 0;
  double high = std::sqrt(pairs);
  while (high - low > 1e-4 * high + 1e-9) {
    const double third = (high - low) / 3;
    bound(low + third) < bound(high - third) ? low += third : high -= third;
  }
  return bound(low);
}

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

Interval score_interval(const Pentanomial& results) {
  Pentanomial theirs = results;
  std::ranges::reverse(theirs.counts);
  return {least_plausible_score(results), 1 - least_plausible_score(theirs)};
}

Rating rate(const Pentanomial& results) {
  const Interval interval = score_interval(results);
  Rating rating;
  if (results.score() > 0) rating.low = elo_from_score(interval.low);
  if (results.score() < 1) rating.high = elo_from_score(interval.high);
  rating.elo = results.is_sweep() ? rating.low.value_or(rating.high.value_or(0))
                                  : elo_from_score(results.score());
  return rating;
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
