#include "experiments/results/seed_statistics.h"

#include "tests/helpers.h"

namespace kalaha {
namespace {

TEST(SeedStatistics, StudentsTIsThatOfTheTables) {
  for (const auto& [freedom, t] : std::vector<std::pair<double, double>>{
           {1, 12.706205}, {2, 4.302653}, {4, 2.776445}, {9, 2.262157}, {30, 2.042272}})
    EXPECT_NEAR(student_95(freedom), t, 2e-6);
  EXPECT_NEAR(student_95(20'000), kZ95, 2e-4);
  EXPECT_TRUE(student_95(1.5) > student_95(2) && student_95(1.5) < student_95(1));
}

TEST(SeedStatistics, AMeanAndADifferenceAreAsWorkedByHand) {
  const std::vector<double> base = {1, 2, 3};
  EXPECT_NEAR(mean_of(base).margin.value_or(0), 4.302653 / std::sqrt(3), 1e-5);
  // Equal spreads and counts give four degrees of freedom. With no spread in one, the other's two.
  const Estimate shifted = difference_of(std::vector<double>{5, 6, 7}, base);
  EXPECT_EQ(shifted.value, 4);
  EXPECT_NEAR(shifted.margin.value_or(0), 2.776445 * std::sqrt(2.0 / 3), 1e-5);
  EXPECT_NEAR(difference_of(std::vector<double>{5, 5}, base).margin.value_or(0),
              mean_of(base).margin.value_or(1), 1e-9);
}

TEST(SeedStatistics, OneSeedGivesNoInterval) {
  const std::vector<double> one = {1};
  const std::vector<double> two = {2, 2};
  EXPECT_FALSE(mean_of(one).margin || difference_of(one, two).margin ||
               difference_of(two, one).margin);
  EXPECT_EQ(difference_of(two, two).margin, 0);
}

// Stones lost are skewed, so the seeds are drawn so too: log-normal, a tenth or a fifth apart.
SLOW_TEST(Statistics, IntervalsOverSeedsCoverTheTruthIn93To97Percent) {
  constexpr int kTrials = 20'000;
  Random random(1);
  const auto draw = [&](int seeds, double mean, double spread) {
    std::vector<double> values(seeds);
    for (double& value : values)
      value = mean * std::exp(spread * random.normal() - spread * spread / 2);
    return values;
  };
  const auto covers = [](const Estimate& estimate, double truth) {
    return int(std::abs(estimate.value - truth) <= estimate.margin.value_or(0));
  };
  for (const int seeds : {3, 5, 10}) {
    std::map<std::string, int> covered;
    for (int trial = 0; trial < kTrials; ++trial) {
      const std::vector<double> base = draw(seeds, 0.11, 0.1);
      covered["mean"] += covers(mean_of(base), 0.11);
      covered["equal"] += covers(difference_of(draw(seeds, 0.11, 0.1), base), 0);
      covered["unequal"] += covers(difference_of(draw(seeds, 0.17, 0.2), base), 0.06);
    }
    for (const auto& [kind, count] : covered) {
      const double share = double(count) / kTrials;
      RecordProperty(fmt::format("{}_{}_seeds", kind, seeds), fmt::format("{:.4f}", share));
      EXPECT_TRUE(share >= 0.93 && share <= 0.97) << kind << " " << seeds << ": " << share;
    }
  }
}

}  // namespace
}  // namespace kalaha
