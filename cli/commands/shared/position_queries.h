// What `analyze` and `solve` share: answering one position, or each line of standard input.
#pragma once

#include <functional>

#include "cli/invocation.h"

namespace kalaha {

constexpr const char* kPositionHelp =
    "Such as 4,4,4,4,4,4,0,4,4,4,4,4,4,0 (the start); - reads one a line";

/// Prints what there is to say of a position, whose game may be over.
using Answerer = std::function<void(Position)>;

/// `source` is a position, `-`, or empty for the start. `prepare` is called once the game is known,
/// which a `# game:` line in the input may decide. Returns the exit status.
int answer_positions(Invocation& call, const std::string& source,
                     const std::vector<DeclaredGame>& declared,
                     const std::function<Answerer(const Game&)>& prepare);

}  // namespace kalaha
