// From the command line to a command, in this program or in `kalaha-train`.
#pragma once

#include "cli/invocation.h"

namespace kalaha {

/// The whole program. Returns the exit status.
int dispatch(int argc, char** argv, Backends backends);

/// Thrown by a command that needs LibTorch, to have `kalaha-train` run it instead.
struct HandOver {
  std::string purpose = "train";
};
bool trainer_is_installed();
std::string why_no_trainer();

std::string_view program_version();

}  // namespace kalaha
