// The network as a player, alone or with search.
#pragma once

#include "agents/agent.h"
#include "agents/search/search.h"

namespace kalaha {

constexpr int kDefaultSimulations = 64;

/// With no simulations it is the network alone. With `seconds`, alpha-beta replaces the settings'
/// search. Where the table covers the position, it plays from that.
Player network_player(std::string name, const SearchParts& parts, double seconds = 0,
                      int threads = 1);

}  // namespace kalaha
