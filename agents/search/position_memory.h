// What alpha-beta remembers of positions, shared by its threads without locks.
#pragma once

#include <atomic>
#include <optional>

#include "models/inference/prediction_cache.h"
#include "support/system/zeroed_array.h"

namespace kalaha {

/// Values are in the search's units, and each bound comes with the depth that showed it.
struct Knowledge {
  std::array<uint8_t, kMaxPits> reductions;  ///< Depth that each move loses for its logit.
  int8_t best_move;
  int16_t predicted;
  int16_t low;
  int16_t high;
  uint8_t low_depth;
  uint8_t high_depth;
};

/// A position replaces whichever had its slot. The key is stored mixed with a hash of the rest, so
/// a slot that two threads wrote at once matches no position.
class PositionMemory {
 public:
  /// `size` is a power of two, and at least 2.
  explicit PositionMemory(size_t size) : shift_(64 - std::countr_zero(size)), slots_(size) {}

  void prefetch(Position key) const { __builtin_prefetch(&slots_[index_of(key)]); }

  std::optional<Knowledge> find(Position key) const {
    const Slot& slot = slots_[index_of(key)];
    const Words known = {slot[2].load(kRelaxed), slot[3].load(kRelaxed)};
    const uint64_t seal = quick_hash({known[0], known[1]});
    const uint64_t own = slot[0].load(kRelaxed) ^ seal;
    const uint64_t opponent = slot[1].load(kRelaxed) ^ seal;
    if (((own ^ key.own) | (opponent ^ key.opponent)) != 0) return std::nullopt;
    return std::bit_cast<Knowledge>(known);
  }

  void store(Position key, const Knowledge& knowledge) {
    const auto known = std::bit_cast<Words>(knowledge);
    const uint64_t seal = quick_hash({known[0], known[1]});
    Slot& slot = slots_[index_of(key)];
    slot[0].store(key.own ^ seal, kRelaxed);
    slot[1].store(key.opponent ^ seal, kRelaxed);
    slot[2].store(known[0], kRelaxed);
    slot[3].store(known[1], kRelaxed);
  }

 private:
  using Words = std::array<uint64_t, 2>;
  using Slot = std::array<std::atomic<uint64_t>, 4>;
  static constexpr auto kRelaxed = std::memory_order_relaxed;

  size_t index_of(Position key) const { return quick_hash(key) >> shift_; }

  int shift_;
  ZeroedArray<Slot> slots_;
};

/// The positions that threads are searching just now. It may forget one, which costs only time.
class BusyPositions {
 public:
  bool contains(Position position) const { return slot_of(position) == position.hash(); }

  /// Marks a position for as long as it lives.
  class Visit {
   public:
    Visit(BusyPositions& busy, Position position) : slot_(busy.slot_of(position)) {
      slot_.store(position.hash(), std::memory_order_relaxed);
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { slot_.store(0, std::memory_order_relaxed); }

   private:
    std::atomic<uint64_t>& slot_;
  };

 private:
  std::atomic<uint64_t>& slot_of(Position position) const {
    return hashes_[position.hash() % hashes_.size()];
  }

  mutable std::array<std::atomic<uint64_t>, 4096> hashes_ = {};
};

}  // namespace kalaha
