// An agent that a host may keep across a fork.
#pragma once

#include "agents/agent.h"

namespace kalaha {

/// What `make` gives. A forked copy of the process calls `make` again as it first needs a move,
/// since it has neither the threads nor the child processes of the agent that it inherited.
std::unique_ptr<Agent> make_per_process(std::function<std::unique_ptr<Agent>()> make);

}  // namespace kalaha
