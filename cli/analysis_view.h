// An agent's view of a position, as a table or as JSON.
#pragma once

#include "agents/agent.h"
#include "cli/json.h"

namespace kalaha {

/// Whether the JSON has the fields that tell how a search came to its values.
enum class Detail : uint8_t { kValues, kSearch };

Json analysis_json(const Rules& rules, Position position, const Analysis& analysis, Detail detail);
/// Leaves out the columns that the agent has no view on.
void print_analysis(const Rules& rules, Position position, const Analysis& analysis);

}  // namespace kalaha
