// A tournament's standings and cross table.
#pragma once

#include "cli/views/match_view.h"

namespace kalaha {

/// Both put the best first, and last those whom no finished match links to the anchor.
void print_standings(const std::vector<Player>& players, const std::vector<Match>& matches);
Json ratings_json(const std::vector<Player>& players, const std::vector<Match>& matches);

}  // namespace kalaha
