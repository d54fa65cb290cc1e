#include <cmath>

#include "evaluation/matches/match.h"
#include "evaluation/matches/ratings.h"
#include "tests/helpers.h"

namespace kalaha {
namespace {

/// Pairs of known expected score. An opening favours one seat, which ties the two games together.
class Simulator {
 public:
  int pair(double elo) {
    const double score = 1 / (1 + std::pow(10, -elo / 400));
    const double room = std::min(score, 1 - score);
    const double edge = 0.8 * room * random_.uniform();
    return game(score + edge, 0.2 * room) + game(score - edge, 0.2 * room);
  }

  Match match(Pairing pairing, double elo, int pairs) {
    Match result;
    result.pairing = pairing;
    for (int i = 0; i < pairs; ++i)
      ++result.results.counts[result.half_points.emplace_back(pair(elo))];
    return result;
  }

 private:
  int game(double score, double draws) {
    const double luck = random_.uniform();
    return int(luck < score - draws / 2) + int(luck < score + draws / 2);
  }

  Random random_{1};
};

std::vector<Rating> ratings_of(int players, const std::vector<Match>& matches) {
  std::vector<Rating> ratings;
  for (const JointRating& joint : rate_players(players, matches))
    ratings.push_back(joint.rating.value_or(Rating()));
  return ratings;
}

bool covers(const Rating& rating, double truth) {
  return rating.low.value_or(-1e9) <= truth && truth <= rating.high.value_or(1e9);
}

TEST(Statistics, ThePublishedCheckValuesMatch) {
  const Pentanomial results = {{379, 10170, 21828, 10640, 343}};
  const NormalisedElo normalised = normalised_elo(results).value_or(NormalisedElo());
  EXPECT_NEAR(normalised.elo, 3.05, 0.005);
  EXPECT_NEAR(normalised.margin, 2.31, 0.005);
  EXPECT_NEAR((Sprt{0, 2}.log_likelihood_ratio(results)), 2.95, 0.005);
}

TEST(Statistics, WinningEveryGameGivesAFiniteBound) {
  const Rating won = rate({{0, 0, 0, 0, 50}});
  EXPECT_TRUE(won.low == won.elo && !won.high);
  EXPECT_NEAR(won.elo, 446, 1);
  const Rating lost = rate({{50, 0, 0, 0, 0}});
  EXPECT_TRUE(lost.high == -won.elo && !lost.low);
}

TEST(Statistics, PairsThatAllSplitGiveANarrowIntervalButNotAPoint) {
  const Rating rating = rate({{0, 0, 100, 0, 0}});
  EXPECT_EQ(rating.elo, 0);
  EXPECT_GT(rating.high, 1);
  EXPECT_LT(rating.high, 15);
}

TEST(Statistics, IntervalsCoverTheTruthNinetyFiveTimesInAHundred) {
  Simulator simulator;
  for (const int pairs : {25, 100, 500}) {
    for (const double elo : {0, 100, 300}) {
      int covered = 0;
      for (int trial = 0; trial < 4000; ++trial)
        covered += int(covers(rate(simulator.match({}, elo, pairs).results), elo));
      RecordProperty(fmt::format("pairs_{}_elo_{}", pairs, elo),
                     fmt::format("{:.1f}", covered / 40.0));
      // Few pairs with a lopsided score get an interval that errs on the wide side.
      EXPECT_NEAR(covered / 40.0, pairs == 25 && elo == 300 ? 96 : 95, 2)
          << pairs << " pairs, Elo " << elo;
    }
  }
}

TEST(Statistics, JointIntervalsCoverTheTruthToo) {
  Simulator simulator;
  const std::vector<double> elos = {350, 200, 60, 0};
  for (const int pairs : {25, 100}) {
    std::array<int, 3> covered{};
    for (int trial = 0; trial < 2000; ++trial) {
      std::vector<Match> matches;
      for (const Pairing pairing : all_against_all(4)) {
        matches.push_back(
            simulator.match(pairing, elos[pairing.agent] - elos[pairing.opponent], pairs));
      }
      const std::vector<Rating> ratings = ratings_of(4, matches);
      for (int player = 0; player < 3; ++player)
        covered[player] += int(covers(ratings[player], elos[player]));
    }
    for (int player = 0; player < 3; ++player) {
      RecordProperty(fmt::format("pairs_{}_player_{}", pairs, player),
                     fmt::format("{:.1f}", covered[player] / 20.0));
      EXPECT_NEAR(covered[player] / 20.0, 95, 2) << pairs << " pairs, player " << player;
    }
  }
}

TEST(Statistics, APlayerWhoSweptEveryoneHasNoUpperEnd) {
  Simulator simulator;
  const auto ratings =
      ratings_of(3, {simulator.match({0, 1}, 9000, 50), simulator.match({0, 2}, 9000, 50),
                     simulator.match({1, 2}, 100, 50)});
  EXPECT_TRUE(std::isfinite(ratings[0].elo) && !ratings[0].high);
  EXPECT_GT(ratings[0].low, 400);
  EXPECT_TRUE(ratings[1].low && ratings[1].high && covers(ratings[1], 100));
}

Match match_of(Pairing pairing, const std::vector<uint8_t>& half_points) {
  Match match;
  match.pairing = pairing;
  match.half_points = half_points;
  for (const uint8_t points : half_points) ++match.results.counts[points];
  return match;
}

testing::AssertionResult is_no_lower(const Rating& better, const Rating& worse) {
  if (better.low.value_or(-1e9) >= worse.low.value_or(-1e9) - 0.01 &&
      better.high.value_or(1e9) >= worse.high.value_or(1e9) - 0.01) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << better.low.value_or(-1e9) << " to " << better.high.value_or(1e9) << " after "
         << worse.low.value_or(-1e9) << " to " << worse.high.value_or(1e9);
}

TEST(Statistics, ABetterResultNeverLowersEitherEnd) {
  Random random(1);
  for (const int pairs : {1, 2, 5, 20, 100}) {
    for (int path = 0; path < 20; ++path) {
      std::vector<uint8_t> points(pairs, 0);
      for (Rating worse = rate(match_of({}, points).results); std::ranges::min(points) < 4;) {
        uint8_t& pair = path == 0 ? *std::ranges::min_element(points) : points[random.below(pairs)];
        pair = std::min(pair + 1, 4);
        const Rating better = rate(match_of({}, points).results);
        ASSERT_TRUE(is_no_lower(better, std::exchange(worse, better))) << pairs;
      }
    }
  }
}

TEST(Statistics, NorDoesItOnTheWayToASweepOfAWholeField) {
  Simulator simulator;
  std::vector<Match> matches;
  for (const Pairing pairing : all_against_all(5)) {
    matches.push_back(pairing.agent == 0 ? match_of(pairing, std::vector<uint8_t>(20, 4))
                                         : simulator.match(pairing, 50, 20));
  }
  Rating better = ratings_of(5, matches)[0];
  for (int slip = 0; slip < 16; ++slip) {
    std::vector<uint8_t> points = matches[slip % 4].half_points;
    points[slip] = 3;
    matches[slip % 4] = match_of(matches[slip % 4].pairing, points);
    const Rating worse = ratings_of(5, matches)[0];
    EXPECT_TRUE(is_no_lower(std::exchange(better, worse), worse)) << slip;
  }
}

TEST(Statistics, InAGauntletTheMatchWithTheAnchorGivesItsOwnInterval) {
  Simulator simulator;
  for (const double elo : {0, 400, 9000, -9000}) {
    const std::vector<Match> matches = {simulator.match({0, 1}, 100, 20),
                                        simulator.match({0, 2}, elo, 20)};
    const Rating own = rate(matches[1].results);
    const Rating joint = ratings_of(3, matches)[0];
    EXPECT_TRUE(is_no_lower(joint, own) && is_no_lower(own, joint)) << elo;
    EXPECT_NEAR(joint.elo, own.elo, 0.01);
  }
}

TEST(Statistics, APlayerWithNoLinkToTheAnchorHasNoRating) {
  Simulator simulator;
  const Match linked = simulator.match({2, 4}, 100, 20);
  const auto ratings = rate_players(5, {simulator.match({0, 1}, 100, 20), linked});
  EXPECT_TRUE(!ratings[0].rating && !ratings[1].rating && !ratings[3].rating);
  EXPECT_NEAR(ratings[2].fit, rate(linked.results).elo, 0.01);
}

TEST(Statistics, TheSequentialTestKeepsItsErrorRates) {
  Simulator simulator;
  const Sprt sprt;
  // Normalised Elo is proportional to Elo near zero, so one long match finds the Elo of the bound.
  const double per_elo =
      normalised_elo(simulator.match({}, 25, 4'000'000).results).value_or(NormalisedElo()).elo / 25;
  for (const double normalised : {sprt.elo0, sprt.elo1}) {
    int wrong = 0;
    for (int trial = 0; trial < 5000; ++trial) {
      Pentanomial results;
      while (sprt.verdict(results) == Verdict::kUndecided)
        ++results.counts[simulator.pair(normalised / per_elo)];
      wrong += int((sprt.verdict(results) == Verdict::kStronger) == (normalised == sprt.elo0));
    }
    RecordProperty(fmt::format("wrong_at_{}", normalised), fmt::format("{:.1f}", wrong / 50.0));
    EXPECT_LT(wrong / 50.0, 5.6);  // 5%, and two standard errors of this count.
    EXPECT_GT(wrong / 50.0, 3);
  }
}

}  // namespace
}  // namespace kalaha
