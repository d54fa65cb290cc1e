// An agent's view of a position, as a table.
#pragma once

#include "agents/agent.h"
#include "cli/json.h"

namespace kalaha {

/// Leaves out the columns that the agent has no view on.
void print_analysis(const Game& game, Position position, const Analysis& analysis);

}  // namespace kalaha
