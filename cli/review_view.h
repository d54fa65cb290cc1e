// The review of a game, as `review` and `play` show it.
#pragma once

#include "cli/invocation.h"
#include "env/game_record.h"

namespace kalaha {

constexpr double kDefaultReviewSeconds = 20;
void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds);

}  // namespace kalaha
