// From an exception to a message and an exit status.
#pragma once

#include <string>

#include "env/rules.h"
#include "support/error.h"

namespace kalaha {

/// The command that gives a game a model.
std::string how_to_train(const Game& game);

/// The error's message, and the option or command that would help. The library knows of neither.
std::string with_advice(const InputError& error);

/// Prints what went wrong, and returns the exit status for it. Call it in a catch block.
int report_failure();

}  // namespace kalaha
