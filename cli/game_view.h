// A game for people to read: the drawn board, and moves and results in words.
#pragma once

#include "env/game_record.h"

namespace kalaha {

/// The board with `near` at the bottom. `board.own` is that player's side.
std::string draw_board(const Rules& rules, Position board, const std::string& near,
                       const std::string& far);

/// Such as "pit 3, captures 5 stones".
std::string describe_move(const Rules& rules, Position before, int pit);

/// How the game stands after its last move.
std::string describe_result(const Rules& rules, const GameRecord& record);

}  // namespace kalaha
