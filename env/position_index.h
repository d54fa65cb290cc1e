// A dense numbering of positions by their pits: the address in an endgame table, and an exact key.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "env/position.h"

namespace kalaha {

/// Positions are ordered by the stones in play, then by the mover's share of them, then by the
/// rank of the mover's side, then by the rank of the opponent's.
class PositionIndex {
 public:
  explicit PositionIndex(int pits);

  /// Numbers fit in 63 bits up to this many stones in play: all of them, unless there are 7 pits.
  int max_stones() const { return max_stones_; }
  /// How many positions have fewer than `stones` in play.
  uint64_t count_below(int stones) const { return block(stones, 0); }
  /// How many ways there are to lay `stones` on one side.
  uint64_t side_count(int stones) const { return side_counts_[stones]; }
  /// The sides with `stones`, by rank. Moving stones toward the store always lowers the rank.
  std::vector<Side> sides(int stones) const;

  [[gnu::always_inline]] uint64_t of(Position position) const {
    // Each byte of these is the running sum of the pits up to it.
    const Side own = (position.own & kPitBytes) * kOneEach;
    const Side opponent = (position.opponent & kPitBytes) * kOneEach;
    return block(store_of(own) + store_of(opponent), store_of(own)) +
           rank(own) * side_counts_[store_of(opponent)] + rank(opponent);
  }

 private:
  static constexpr int kCounts = kMaxStones + 2;

  uint64_t block(int stones, int own) const { return block_starts_[stones * kCounts + own]; }

  /// The combinatorial number system, applied to the running sums.
  [[gnu::always_inline]] uint64_t rank(Side running_sums) const {
    uint64_t sum = 0;
    for (int pit = 0; pit < kMaxPits - 1; ++pit) sum += terms_[pit][stones_in(running_sums, pit)];
    return sum;
  }

  int pits_;
  int max_stones_ = 0;
  std::array<std::array<uint64_t, kCounts>, kMaxPits - 1> terms_{};
  std::array<uint64_t, kCounts> side_counts_{};
  std::vector<uint64_t> block_starts_;
};

/// How many positions have at most `stones` in play, however large the number.
double count_positions(int pits, int stones);
/// The most stones in play, up to kMaxStones, for which that count is within `positions`.
int stones_within(int pits, double positions);

}  // namespace kalaha
