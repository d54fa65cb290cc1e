// The solver's transposition table: proven bounds on positions, shared by threads without locks.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "agents/exact/claim.h"
#include "env/position_index.h"
#include "support/system/zeroed_array.h"

namespace kalaha {

/// An entry is one word, so no reader sees half of one. A position's number is split into a bucket
/// and a quotient that the entry keeps whole, so one position is never taken for another.
class BoundsTable {
 public:
  struct Key {
    uint64_t bucket;
    uint64_t quotient;  ///< kUnfit if the position cannot be stored.
  };
  static constexpr uint64_t kUnfit = uint64_t{1} << 39;

  /// `index` must outlive the table.
  BoundsTable(const PositionIndex& index, uint64_t bytes)
      : index_(index), buckets_((bytes / sizeof(Bucket) - 1) | 1) {}

  [[gnu::always_inline]] Key key(Position position, int stones) const {
    if (stones > index_.max_stones()) return {0, kUnfit};
    const uint64_t number = index_.of(position);
    return {number % buckets_.size(), std::min(number / buckets_.size(), kUnfit)};
  }
  void prefetch(Key key) const { __builtin_prefetch(&buckets_[key.bucket]); }

  Bounds find(Key key, int stones) const {
    for (const auto& slot : buckets_[key.bucket].slots) {
      const uint64_t entry = slot.load(std::memory_order_relaxed);
      if (holds(entry, key)) return unpack(entry, stones);
    }
    return {-stones, stones};
  }

  /// Adds to what is known. A full bucket gives up the entry that took the fewest nodes to prove.
  void store(Key key, int stones, Bounds bounds, uint64_t nodes) {
    if (key.quotient == kUnfit) return;
    auto work = std::min<uint64_t>(std::bit_width(nodes), kWorkMask);
    auto& slots = buckets_[key.bucket].slots;
    size_t chosen = 0;
    uint64_t least_work = kWorkMask;
    for (size_t i = 0; i < slots.size(); ++i) {
      const uint64_t entry = slots[i].load(std::memory_order_relaxed);
      if (holds(entry, key)) {
        const Bounds known = unpack(entry, stones);
        if (known.low >= bounds.low) bounds = {known.low, bounds.high, known.move};
        bounds.high = std::min(bounds.high, known.high);
        work = std::max(work, entry & kWorkMask);
        chosen = i;
        break;
      }
      if ((entry & kWorkMask) < least_work) {
        least_work = entry & kWorkMask;
        chosen = i;
      }
    }
    slots[chosen].store(pack(key, stones, bounds) | work, std::memory_order_relaxed);
  }

 private:
  struct alignas(32) Bucket {
    std::array<std::atomic<uint64_t>, 4> slots;
  };

  // From the top: quotient + 1 (40 bits), the mover's least and greatest share of the stones
  // (8 each), move + 1 (3), and the logarithm of the work (5).
  static constexpr uint64_t kWorkMask = 31;
  static bool holds(uint64_t entry, Key key) { return entry >> 24 == key.quotient + 1; }
  static uint64_t pack(Key key, int stones, Bounds bounds) {
    const auto share = [&](int lead) { return static_cast<uint64_t>(lead + stones) / 2; };
    return (key.quotient + 1) << 24 | share(bounds.low) << 16 | share(bounds.high) << 8 |
           static_cast<uint64_t>(bounds.move + 1) << 5;
  }
  static Bounds unpack(uint64_t entry, int stones) {
    const auto lead = [&](int shift) { return 2 * int(entry >> shift & 255) - stones; };
    return {lead(16), lead(8), int(entry >> 5 & 7) - 1};
  }

  const PositionIndex& index_;
  ZeroedArray<Bucket> buckets_;
};

}  // namespace kalaha
