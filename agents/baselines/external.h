// The user's own program as a player. It reads a position a line, and prints a pit number a line.
#pragma once

#include "agents/agent.h"
#include "support/notify.h"
#include "support/system/child_process.h"
#include "support/system/line_reader.h"

namespace kalaha {

struct ExternalProgram {
  CommandLine command;
  Path folder;     ///< Where it starts.
  double seconds;  ///< For a move.
};

/// Throws InputError if the program cannot start. `warn` hears of its first fault as it happens.
Player external_player(std::string name, const Rules& rules, const ExternalProgram& program,
                       const Notify& warn = ignore_notice);

/// The fault of a program that works, and has only chosen badly.
class EmptyPitChosen : public RunError {
 public:
  using RunError::RunError;
};

/// The move that the next line names. Throws RunError, which says what the program did instead.
int read_move(const Rules& rules, Position position, LineReader& lines);

}  // namespace kalaha
