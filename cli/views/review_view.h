// The review of games, as `review` and `play` show it.
#pragma once

#include "cli/invocation.h"
#include "evaluation/truth/review.h"

namespace kalaha {

constexpr double kDefaultReviewSeconds = 20;
/// Declares `--time`, and the solver's options.
void add_review_options(Invocation& call, double& seconds);
/// Empty if a signal came before there was anything to keep.
std::vector<Review> review(Invocation& call, const Rules& rules,
                           std::span<const GameRecord> records, double seconds);

/// Where the game turned, in a sentence.
std::string verdict_on(const GameRecord& record, const Review& moves);

void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds);
/// A line for each game, and the sums for each player.
void print_reviews(Invocation& call, const Rules& rules, std::span<const GameRecord> records,
                   double seconds);

}  // namespace kalaha
