// A game for people to read: moves and results in words.
#pragma once

#include "env/files/game_record.h"

namespace kalaha {

/// Such as "pit 3, captures 5 stones".
std::string describe_move(const Rules& rules, Position before, int pit);

/// How the game stands after its last move.
std::string describe_result(const Rules& rules, const GameRecord& record);

}  // namespace kalaha
