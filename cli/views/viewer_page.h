// The viewer of saved games: the page in web/viewer/ with the games and their reviews written in.
#pragma once

#include "cli/commands/shared/game_source.h"
#include "evaluation/truth/review.h"

namespace kalaha {

std::string viewer_page(const NamedGames& games, std::span<const Review> reviews);

}  // namespace kalaha
