// One position, and the function that plays a move in it. Pits count from 0 in the code.
#pragma once

#include <bit>
#include <cstdint>

#include "env/rules.h"
#include "support/random.h"

namespace kalaha {

static_assert(std::endian::native == std::endian::little, "files hold memory as it is");

/// One player's half of the board: a byte a pit in sowing order, and the store in the top byte.
using Side = uint64_t;

constexpr Side kPitBytes = 0x00ff'ffff'ffff'ffff;
constexpr Side kOneEach = 0x0101'0101'0101'0101;

constexpr int stones_in(Side side, int pit) { return static_cast<int>((side >> (8 * pit)) & 255); }
constexpr int store_of(Side side) { return static_cast<int>(side >> 56); }
/// A side with `stones` in `pit`, and nothing else.
constexpr Side in_pit(int pit, int stones) { return static_cast<Side>(stones) << (8 * pit); }
constexpr Side in_store(int stones) { return in_pit(7, stones); }
/// The multiplication sums the bytes into the top one.
constexpr int stones_in_pits(Side side) { return store_of((side & kPitBytes) * kOneEach); }

/// The board as the player to move sees it.
struct Position {
  Side own = 0;
  Side opponent = 0;

  bool operator==(const Position&) const = default;
  constexpr Position flipped() const { return {opponent, own}; }
  /// What the rest of the game depends on: the stores only add to the result.
  constexpr Position without_stores() const { return {own & kPitBytes, opponent & kPitBytes}; }
  constexpr int store_lead() const { return store_of(own) - store_of(opponent); }
  constexpr int stones_in_play() const { return stones_in_pits(own + opponent); }
  constexpr int total_stones() const { return store_of((own + opponent) * kOneEach); }
  constexpr bool is_over() const { return (own & kPitBytes) == 0 || (opponent & kPitBytes) == 0; }
  constexpr uint64_t hash() const { return scramble(own + scramble(opponent)); }
};

struct PositionHash {
  size_t operator()(Position position) const { return position.hash(); }
};

/// A set of pits. Iteration goes from the pit nearest the store, whose moves are more often good.
class Moves {
 public:
  constexpr explicit Moves(unsigned mask = 0) : mask_(mask) {}

  constexpr unsigned mask() const { return mask_; }
  constexpr int size() const { return std::popcount(mask_); }
  constexpr bool contains(int pit) const { return pit >= 0 && pit < 8 && (mask_ >> pit & 1) != 0; }
  constexpr Moves without(int pit) const { return Moves(mask_ & ~(1U << pit)); }

  // The set is its own iterator.
  constexpr Moves begin() const { return *this; }
  static constexpr Moves end() { return Moves(); }
  constexpr int operator*() const { return 31 - std::countl_zero(mask_); }
  constexpr Moves& operator++() { return *this = without(**this); }
  bool operator==(const Moves&) const = default;

  int pick(Random& random) const {
    unsigned rest = mask_;
    for (int skip = random.below(size()); skip > 0; --skip) rest &= rest - 1;
    return std::countr_zero(rest);
  }

 private:
  unsigned mask_;
};

constexpr Moves legal_moves(Position position) {
  constexpr Side kLow = kOneEach * 0x7f;
  const Side pits = position.own & kPitBytes;
  const Side occupied = ((((pits & kLow) + kLow) | pits) >> 7) & kOneEach;
  return Moves(static_cast<unsigned>((occupied * 0x0102'0408'1020'4080) >> 56));
}

constexpr int kNoMove = -1;

/// Who moves after a sowing.
enum class Next : uint8_t { kTurn, kAgain, kOver };

struct Outcome {
  Position after;  ///< Seen by the player who moves next; if the game is over, by the mover.
  int gain;        ///< The change in the mover's store lead, leftovers included.
  int captured;    ///< The stones that a capture moved to the store.
  Next next;
};

/// The mover's lead in the stones still to be won, given the lead that the next player to move
/// can expect (0 if the game is over). The sign flips only when the mover changes.
template <class Value>
constexpr Value back_up(Value gain, Next next, Value lead_after) {
  return gain + (next == Next::kTurn ? -lead_after : lead_after);
}

constexpr int back_up(const Outcome& outcome, int lead_after) {
  return back_up(outcome.gain, outcome.next, lead_after);
}

inline Position start_position(const Game& game) {
  const Side side = (kOneEach >> (8 * (8 - game.rules.pits()))) * static_cast<Side>(game.stones);
  return {side, side};
}

/// Clears the board of a finished game into the stores.
inline Position collect_leftovers(const Rules& rules, Position position) {
  const bool own_side_empty = (position.own & kPitBytes) == 0;
  const bool to_mover = own_side_empty == (rules.switches().leftovers == Leftovers::kEmptySide);
  const int leftovers = position.stones_in_play();
  return {in_store(store_of(position.own) + (to_mover ? leftovers : 0)),
          in_store(store_of(position.opponent) + (to_mover ? 0 : leftovers))};
}

/// Captures for a last stone that lies alone in the mover's pit `landing`; returns the stones won.
inline int capture(const Rules& rules, Position& board, int landing) {
  const Capture rule = rules.switches().capture;
  if (rule == Capture::kNone) return 0;
  const int facing = rules.pits() - 1 - landing;
  const int opposite = stones_in(board.opponent, facing);
  const int landed = int(rule == Capture::kAlways || (rule == Capture::kBoth && opposite > 0));
  board.opponent -= in_pit(facing, opposite);
  board.own += in_store(opposite + landed) - in_pit(landing, landed);
  return opposite + landed;
}

/// Plays one move. `pit` must hold stones. The rules have a table of what each sowing adds to
/// each side, and of where its last stone lands.
[[gnu::always_inline]] inline Outcome play(const Rules& rules, Position position, int pit) {
  const Sowing& sowing = rules.sowing(pit, stones_in(position.own, pit));
  Position board = {position.own + sowing.own, position.opponent + sowing.opponent};
  const int landing = rules.sow_on(&sowing, board.own, board.opponent);
  int captured = 0;
  if (landing < Sowing::kInStore && stones_in(board.own, landing) == 1) {
    captured = capture(rules, board, landing);
  }
  Next next = landing == Sowing::kInStore ? Next::kAgain : Next::kTurn;
  if (board.is_over()) [[unlikely]] {
    board = collect_leftovers(rules, board);
    next = Next::kOver;
  }
  const int gain = board.store_lead() - position.store_lead();
  return {next == Next::kTurn ? board.flipped() : board, gain, captured, next};
}

/// Plays a sowing and then every forced one, as if they were one move. If that ends the game, the
/// board is as the last mover sees it.
[[gnu::always_inline]] inline Outcome play_until_a_choice(const Rules& rules, Position position,
                                                          int pit) {
  Outcome whole = play(rules, position, pit);
  while (std::has_single_bit(legal_moves(whole.after).mask())) {
    const Outcome forced = play(rules, whole.after, *legal_moves(whole.after));
    const Next next = forced.next == whole.next ? Next::kAgain : Next::kTurn;
    whole = {forced.after, back_up(whole, forced.gain), whole.captured,
             forced.next == Next::kOver ? Next::kOver : next};
  }
  return whole;
}

/// 1, 0 or -1 for a margin that wins, draws or loses.
constexpr int result_of(int margin) { return int(margin > 0) - int(margin < 0); }

}  // namespace kalaha
