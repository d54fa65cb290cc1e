// The user's own program as a player. It reads a position a line, and prints a pit number a line.
#pragma once

#include "agents/agent.h"
#include "support/child_process.h"
#include "support/line_reader.h"

namespace kalaha {

/// Throws InputError if the program cannot start.
Player external_player(std::string name, const Rules& rules, const CommandLine& command,
                       double seconds);

/// The move that the next line names. Throws RunError, which says what the program did instead.
int read_move(const Rules& rules, Position position, LineReader& lines);

}  // namespace kalaha
