// One step of a proof: a claim's moves, sorted into those that are settled and those still open.
#pragma once

#include <algorithm>
#include <array>
#include <climits>

#include "agents/exact/claim.h"
#include "agents/exact/endgame_table.h"

namespace kalaha {

inline int occupied_pits(Side side) { return legal_moves({side, 0}).size(); }

/// How many of a side's pits hold just enough stones to reach the store.
inline int extra_turns(const Rules& rules, Side side) {
  const Side exact_counts = Side{0x01'02'03'04'05'06'07} >> (8 * (kMaxPits - rules.pits()));
  return rules.pits() - occupied_pits(side ^ exact_counts);
}

/// The order without a guide. It aims at a short proof rather than at the best move: banking stones
/// brings the endgame table nearer, while defending keeps them in play. The weights minimise the
/// nodes searched from random middle games.
[[gnu::always_inline]] inline int priority_of(const Rules& rules, const Outcome& outcome, int pit) {
  if (outcome.next == Next::kAgain) return 380 + 24 * pit;
  const int sown_home = outcome.gain - outcome.captured;
  const Side mine = outcome.after.opponent;
  const Side theirs = outcome.after.own;
  if (rules.switches().leftovers == Leftovers::kOwner) {
    return 80 * outcome.captured + 58 * sown_home + 2 * pit + 14 * extra_turns(rules, mine) +
           32 * (4 - occupied_pits(theirs));
  }
  return 36 * outcome.captured + 32 * sown_home + 8 * pit - 14 * extra_turns(rules, theirs);
}

/// A move, and the claim that it leads to.
struct OpenMove {
  Claim claim;
  int stones;  ///< In play after it.
  int gain;
  Next next;
  int pit;
  int priority;  ///< The highest is searched first.
  /// A guide's forecasts, and unset without one: by how many stones the move beats the target, and
  /// the natural logarithm of the nodes that it takes to settle.
  float spare;
  float cost;
};

/// A `Memory` has a `Key` for each position, and gives the `Bounds` that it knows under one.
template <class Memory>
class Expansion {
 public:
  struct Child : OpenMove {
    uint64_t number;  ///< In the endgame table, if that has the position.
    Memory::Key key;  ///< In the memory, if the table does not have it.
  };

  /// Settles what moves it can by counting stones, by the table or from memory. All entries are
  /// asked for before any is read, so that their cache misses overlap.
  [[gnu::always_inline]] Expansion(const EndgameTable& table, const Memory& memory, Claim claim)
      : target_(claim.target) {
    const Rules& rules = table.rules();
    std::array<Outcome, kMaxPits> outcomes;
    int count = 0;
    for (const int pit : legal_moves(claim.position)) {
      const Outcome outcome = play(rules, claim.position, pit);
      const int left = outcome.after.stones_in_play();
      if (is_enough(pit, outcome.gain - left, outcome.gain + left)) {
        if (holds()) return;
        continue;
      }
      outcomes[count] = outcome;
      Child& child = children_[count++];
      child.stones = left;
      child.pit = pit;
      if (left <= table.stones()) {
        child.number = table.index().of(outcome.after);
        table.prefetch(child.number);
      } else {
        child.key = memory.key(outcome.after, left);
        memory.prefetch(child.key);
      }
    }
    for (int i = 0; i < count; ++i) {  // This fills the wait for the entries.
      Child& child = children_[i];
      child.claim = claim_after(outcomes[i], target_);
      child.gain = outcomes[i].gain;
      child.next = outcomes[i].next;
      child.priority = priority_of(rules, outcomes[i], child.pit);
    }
    for (int i = 0; i < count && !holds(); ++i) {
      Child& child = children_[i];
      if (child.stones <= table.stones()) {
        settle(child, table.lead(child.number, child.stones));
        continue;
      }
      const Bounds after = memory.find(child.key, child.stones);
      const int one = back_up(child.gain, child.next, after.low);
      const int other = back_up(child.gain, child.next, after.high);
      if (!is_enough(child.pit, std::min(one, other), std::max(one, other)))
        open_[open_count_++] = &child;
    }
  }
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;

  bool holds() const { return best_ >= target_; }
  /// The best bound among the settled moves. It bounds the position if it `holds`, or none is open.
  int best() const { return best_; }
  int best_pit() const { return best_pit_; }
  /// The moves that need a search, unless the claim `holds`.
  std::span<OpenMove* const> open() const { return std::span(open_).first(open_count_); }

  void put_first(int pit) {
    for (OpenMove* move : open()) move->priority = move->pit == pit ? INT_MAX : move->priority;
  }

  /// The open move of the highest priority that has not been given yet. Null when none is needed.
  [[gnu::always_inline]] const Child* next() {
    if (given_ == open_count_ || holds()) return nullptr;
    for (size_t i = given_ + 1; i < open_count_; ++i) {
      if (open_[i]->priority > open_[given_]->priority) std::swap(open_[i], open_[given_]);
    }
    return static_cast<const Child*>(open_[given_++]);
  }

  /// `bound` has settled the move's own claim.
  void settle(const OpenMove& move, int bound) {
    note(move.pit, back_up(move.gain, move.next, bound));
  }

 private:
  /// Settles the move if these bounds on its value lie on one side of the target.
  bool is_enough(int pit, int low, int high) {
    if (low < target_ && high >= target_) return false;
    note(pit, low >= target_ ? low : high);
    return true;
  }

  void note(int pit, int bound) {
    if (bound > best_) best_pit_ = pit;
    best_ = std::max(best_, bound);
  }

  std::array<Child, kMaxPits> children_;
  std::array<OpenMove*, kMaxPits> open_;
  size_t open_count_ = 0;
  size_t given_ = 0;
  int target_;
  int best_ = -kMaxStones;
  int best_pit_ = kNoMove;
};

}  // namespace kalaha
