// Alpha-beta over the network's values, for play against the clock.
#pragma once

#include "agents/search/search.h"

namespace kalaha {

/// Deepens for `seconds` a root, or until the value is proven. A move that the network dislikes is
/// searched less deeply, and a position that it values far outside the window not at all.
/// Predictions and bounds are kept from one move to the next. It counts one visit for each move.
std::unique_ptr<Search> make_alpha_beta(const SearchParts& parts, double seconds, int threads = 1);

}  // namespace kalaha
