// Positions and moves as users read and write them. Pits count from 1 there. To other languages
// a position is an array of the same numbers, and a move is an action, which counts from 0.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "env/position.h"
#include "support/error.h"

namespace kalaha {

/// The error for a position that would fit a board with another number of pits.
class OtherBoard : public InputError {
 public:
  OtherBoard(const std::string& fault, int pits) : InputError("{}", fault), pits_(pits) {}
  int pits() const { return pits_; }

 private:
  int pits_;
};

/// The fields of a line. Commas, semicolons, tabs, spaces, quotes and brackets all separate.
std::vector<std::string_view> split_fields(std::string_view line);

/// Reads `4,4,4,4,4,4,0,4,4,4,4,4,4,0`. If a side is empty, the leftovers are collected.
Position parse_position(const Rules& rules, std::string_view text);
Position parse_position(const Rules& rules, std::span<const std::string_view> fields);
std::string to_string(const Rules& rules, Position position);

constexpr int kMaxPlaces = 2 * kMaxPits + 2;
/// How many numbers a position has.
inline int places_of(const Rules& rules) { return 2 * rules.pits() + 2; }
void check_position_length(const Rules& rules, int64_t count);

/// `parse_position` for numbers.
Position position_of(const Rules& rules, std::span<const int64_t> numbers);
/// The reverse. Returns the end of what it wrote.
template <class Number>
Number* write_numbers(const Rules& rules, Position position, Number* out) {
  for (const Side side : {position.own, position.opponent}) {
    for (int pit = 0; pit < rules.pits(); ++pit) *out++ = static_cast<Number>(stones_in(side, pit));
    *out++ = static_cast<Number>(store_of(side));
  }
  return out;
}

/// Throws InputError if there are stones beyond the board's pits, or more than a game can have.
void check_fits(const Rules& rules, Position position);

void check_not_over(Position position);

inline bool is_legal(Position position, int64_t action) {
  return action >= 0 && action < kMaxPits && stones_in(position.own, int(action)) > 0;
}
/// Names an action that is not, with the reason.
std::string illegal_action(const Rules& rules, Position position, int64_t action);
/// Throws InputError unless it can be played.
void check_action(const Rules& rules, Position position, int64_t action);

/// Reads `3,6,1` as pits 2, 5 and 0.
std::vector<int> parse_moves(const Rules& rules, std::string_view text);
std::string moves_to_string(std::span<const int> pits);

/// 0 for `first`, and 1 for `second`.
int parse_seat(std::string_view text);

/// `turn`, `again` or `over`.
std::string to_string(Next next);

}  // namespace kalaha
