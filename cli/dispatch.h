// From the command line to a command, in this program or in `kalaha-train`.
#pragma once

#include "cli/invocation.h"

namespace kalaha {

/// The whole program. Returns the exit status.
int dispatch(int argc, char** argv, const Backends& backends);

/// Thrown by a command that needs LibTorch, to have `kalaha-train` run it instead.
struct HandOver {
  std::string purpose = "train";
};
bool can_hand_over(const Backends& backends);
std::string why_no_trainer(const Backends& backends);
/// Sets the variables that LibTorch reads as it loads.
void prepare_for_libtorch();

std::string_view program_version();

}  // namespace kalaha
