// A user's function as a player.
#pragma once

#include "agents/agent.h"

namespace kalaha {

/// Positions enough that the cost of a call into an interpreter, or to a GPU, hardly counts.
constexpr int kCallbackBatch = 2048;

/// Gives a pit, counted from 0, for each position. Several threads may call it.
using Policy = std::function<std::vector<int64_t>(std::span<const Position>)>;

/// An illegal answer is a fault of that turn, as it is for an outside program.
Player policy_player(std::string name, const Rules& rules, Policy policy);

}  // namespace kalaha
