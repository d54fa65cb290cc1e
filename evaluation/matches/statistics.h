// What a match proves. The unit is the pair of games from one opening, whose two results are not
// independent: an opening that wins for the first player gives one win and one loss.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace kalaha {

/// The normal quantile for a 95% interval.
constexpr double kZ95 = 1.959964;

/// How many pairs gave 0, 1/2, 1, 3/2 and 2 points.
struct Pentanomial {
  std::array<int64_t, 5> counts{};

  int64_t pairs() const;
  /// From 0 to 1.
  double score() const;
  /// One side won every game.
  bool is_sweep() const { return counts[0] == pairs() || counts[4] == pairs(); }
  /// The mean square distance of a pair's score from `centre`.
  double spread(double centre) const;
};

struct Interval {
  double low;
  double high;
};

/// Wilson's 95% interval for a share that was seen in `trials` independent trials.
Interval wilson_interval(double share, double trials);

/// The 95% interval for the score of at least one pair. A better result never lowers either end.
Interval score_interval(const Pentanomial& results);

/// A logistic Elo difference with its 95% interval. If one side won all, one end is missing, and
/// `elo` is the other end: a bound, not an estimate.
struct Rating {
  double elo = 0;
  std::optional<double> low;
  std::optional<double> high;
};

double elo_from_score(double score);
Rating rate(const Pentanomial& results);

/// The lead in score divided by its standard deviation a game, on an Elo-like scale.
struct NormalisedElo {
  double elo;
  double margin;  ///< Half the width of the 95% interval.
};
/// Nothing if all pairs scored the same.
std::optional<NormalisedElo> normalised_elo(const Pentanomial& results);

enum class Verdict : uint8_t { kUndecided, kStronger, kNotStronger };

/// The sequential probability ratio test of "the normalised Elo is elo1" against "it is elo0".
struct Sprt {
  double elo0 = 0;
  double elo1 = 30;
  double error_rate = 0.05;  ///< Of each kind.

  double log_likelihood_ratio(const Pentanomial& results) const;
  /// The test ends when the ratio reaches this or its negative.
  double threshold() const;
  Verdict verdict(const Pentanomial& results) const;
};

}  // namespace kalaha
