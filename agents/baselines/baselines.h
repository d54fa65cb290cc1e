// The players that need no network.
#pragma once

#include "agents/agent.h"

namespace kalaha {

constexpr int kMaxMinimaxDepth = 64;

std::unique_ptr<Agent> make_random();
/// Takes the most stones at once; of equal moves, one that moves again, then the one nearest home.
std::unique_ptr<Agent> make_greedy(const Rules& rules);
/// Alpha-beta on the store difference. The work is a depth in sowings.
std::unique_ptr<Agent> make_minimax(const Rules& rules, Budget budget);
/// What its `analyze` gives at this depth, without the work of finding the line.
Analysis minimax_values(const Rules& rules, Position position, int depth);
/// UCT with random playouts. The work is a number of playouts.
std::unique_ptr<Agent> make_mcts(const Rules& rules, Budget budget);
/// `agent`, except that with probability `slip` a move is random.
std::unique_ptr<Agent> make_fallible(std::unique_ptr<Agent> agent, double slip);
/// `agent`, except that with probability `gift` a move is one of those that greedy likes least.
std::unique_ptr<Agent> make_generous(std::unique_ptr<Agent> agent, const Rules& rules, double gift);
/// `agent`, with random choices that depend on `seed` as well as on each game's stream.
std::unique_ptr<Agent> make_seeded(std::unique_ptr<Agent> agent, uint64_t seed);

}  // namespace kalaha
