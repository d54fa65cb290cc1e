// From an exception to a message and an exit status.
#pragma once

#include <string>

#include "support/error.h"

namespace kalaha {

/// The error's message, and the option that would help, which the library does not know.
std::string with_advice(const InputError& error);

/// Prints what went wrong, and returns the exit status for it. Call it in a catch block.
int report_failure();

}  // namespace kalaha
