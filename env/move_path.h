// A move as a hand would make it, stone by stone, for showing it.
#pragma once

#include <vector>

#include "env/position.h"

namespace kalaha {

/// Stones go from one place to another. Places are indexes into the position's numbers, as the
/// mover sees it.
struct PathStep {
  /// A kRelay step begins a further lap. It picks up a pit, so its `to` is its `from`.
  enum class Kind : uint8_t { kSow, kCapture, kLeftovers, kRelay };

  Kind kind;
  int from;
  int to;
  int stones;
};

/// Taken in turn, the steps give the board that `play` does, before it is turned to the next
/// player. `pit` must hold stones.
std::vector<PathStep> path_of(const Rules& rules, Position position, int pit);

}  // namespace kalaha
