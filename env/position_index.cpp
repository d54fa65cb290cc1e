#include "env/position_index.h"

#include <algorithm>

namespace kalaha {
namespace {

template <class Number>
Number choose(int n, int k) {
  if (k > n) return 0;
  Number ways = 1;
  for (int i = 1; i <= k; ++i) ways = ways * Number(n - k + i) / Number(i);
  return ways;
}

/// Fills pits `last` down to 0 in every way, with the fewest stones in the early pits first.
void list_sides(int last, int stones, Side later_pits, std::vector<Side>& sides) {
  if (last == 0) {
    sides.push_back(later_pits + in_pit(0, stones));
    return;
  }
  for (int before = 0; before <= stones; ++before) {
    list_sides(last - 1, before, later_pits + in_pit(last, stones - before), sides);
  }
}

}  // namespace

PositionIndex::PositionIndex(int pits)
    : pits_(pits),
      max_stones_(stones_within(pits, 0x1p63)),
      block_starts_(size_t{kCounts} * kCounts) {
  for (int stones = 0; stones < kCounts; ++stones) {
    side_counts_[stones] = choose<uint64_t>(stones + pits - 1, pits - 1);
    for (int pit = 0; pit < pits - 1; ++pit) {
      terms_[pit][stones] = choose<uint64_t>(stones + pit, pit + 1);
    }
  }
  uint64_t start = 0;
  for (int stones = 0; stones <= max_stones_ + 1; ++stones) {
    for (int own = 0; own <= stones; ++own) {
      block_starts_[stones * kCounts + own] = start;
      start += side_counts_[own] * side_counts_[stones - own];
    }
  }
}

std::vector<Side> PositionIndex::sides(int stones) const {
  std::vector<Side> all;
  all.reserve(side_count(stones));
  list_sides(pits_ - 1, stones, 0, all);
  return all;
}

double count_positions(int pits, int stones) { return choose<double>(stones + 2 * pits, 2 * pits); }

int stones_within(int pits, double positions) {
  int stones = 0;
  while (stones < kMaxStones && count_positions(pits, stones + 1) <= positions) ++stones;
  return stones;
}

}  // namespace kalaha
