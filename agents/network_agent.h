// The network as a player, alone or with search.
#pragma once

#include "agents/agent.h"
#include "models/network.h"

namespace kalaha {

constexpr int kDefaultSimulations = 64;

/// The work is a number of simulations; 0 is the network alone. `table` may be null.
std::unique_ptr<Agent> make_network_agent(std::shared_ptr<const Network> network, Budget budget,
                                          std::shared_ptr<const EndgameTable> table);

Player network_player(std::string name, const std::shared_ptr<const Network>& network,
                      Budget budget, const std::shared_ptr<const EndgameTable>& table = nullptr);

}  // namespace kalaha
