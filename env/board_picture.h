// The board, drawn in text.
#pragma once

#include <string>

#include "env/position.h"

namespace kalaha {

/// The board with `near` at the bottom. `board.own` is that player's side.
std::string draw_board(const Rules& rules, Position board, const std::string& near,
                       const std::string& far);

}  // namespace kalaha
