// What the solver's searches settle: that the mover leads by at least some number of stones.
#pragma once

#include "env/position.h"

namespace kalaha {

/// That the mover can get a lead of `target` in the stones still to be won. Such a lead is odd just
/// when the number of those stones is, and so is `target`.
struct Claim {
  Position position;
  int target;
};

/// Leads go in steps of two. This is the least from `at_least` up that is in step with `possible`.
inline int next_possible(int at_least, int possible) {
  return at_least + ((at_least + possible) & 1);
}

inline Claim claim_of(Position position, int at_least) {
  return {position, next_possible(at_least, position.stones_in_play())};
}

/// A move reaches `target` if this holds after an extra turn, or fails when the turn has passed.
inline Claim claim_after(const Outcome& outcome, int target) {
  return {outcome.after,
          outcome.next == Next::kTurn ? outcome.gain - target + 2 : target - outcome.gain};
}

/// What is proven about the mover's lead in the stones still to be won.
struct Bounds {
  int low;
  int high;
  int move = kNoMove;  ///< The move that proved `low`, if it is known.
};

/// A search ends with a lower bound that reaches its target, or an upper bound that does not.
inline Bounds proven_by(int bound, int target, int stones, int move = kNoMove) {
  return bound >= target ? Bounds{bound, stones, move} : Bounds{-stones, bound};
}

/// A result that took long enough to be worth keeping on disk.
struct Fact {
  Position position;
  int16_t low;
  int16_t high;
  int16_t move;
  int16_t work;  ///< It took under 2 to this power of nodes.
};

}  // namespace kalaha
