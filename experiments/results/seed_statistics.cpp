#include "experiments/results/seed_statistics.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace kalaha {
namespace {

double average(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

/// The square of the mean's standard error.
double variance_of_mean(std::span<const double> values) {
  const double mean = average(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / double(values.size() * (values.size() - 1));
}

}  // namespace

// With t = sqrt(freedom) tan(angle), the density is cos(angle)^(freedom - 1). Newton's method finds
// the angle that has 95% of it, and Simpson's rule the area of each step.
double student_95(double freedom) {
  constexpr int kParts = 64;
  const auto density = [&](double angle) { return std::pow(std::cos(angle), freedom - 1); };
  double missing = 0.95 * std::sqrt(std::numbers::pi) / 2 *
                   std::exp(std::lgamma(freedom / 2) - std::lgamma((freedom + 1) / 2));
  double angle = 0;
  while (missing > 1e-12) {
    const double part = missing / density(angle) / kParts;
    for (int i = 0; i < kParts; ++i) {
      missing -=
          part / 6 * (density(angle) + 4 * density(angle + part / 2) + density(angle + part));
      angle += part;
    }
  }
  return std::sqrt(freedom) * std::tan(angle);
}

Estimate mean_of(std::span<const double> values) {
  if (values.size() < 2) return {average(values), std::nullopt};
  return {average(values),
          student_95(double(values.size() - 1)) * std::sqrt(variance_of_mean(values))};
}

Estimate difference_of(std::span<const double> values, std::span<const double> base) {
  const double difference = average(values) - average(base);
  if (values.size() < 2 || base.size() < 2) return {difference, std::nullopt};
  const double variance = variance_of_mean(values) + variance_of_mean(base);
  if (variance == 0) return {difference, 0};
  const double share = variance_of_mean(values) / variance;
  const double freedom = 1 / (share * share / double(values.size() - 1) +
                              (1 - share) * (1 - share) / double(base.size() - 1));
  return {difference, student_95(freedom) * std::sqrt(variance)};
}

}  // namespace kalaha
