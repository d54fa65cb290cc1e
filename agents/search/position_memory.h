// What alpha-beta remembers of positions, shared by its threads without locks.
#pragma once

#include <atomic>
#include <optional>

#include "env/position.h"
#include "support/zeroed_array.h"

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
  /// `size` is a power of two.
  explicit PositionMemory(size_t size) : slots_(size) {}

  std::optional<Knowledge> find(Position key) const {
    const Slot& slot = slots_[index_of(key)];
    const Words known = {slot[2].load(kRelaxed), slot[3].load(kRelaxed)};
    if (Words{slot[0].load(kRelaxed), slot[1].load(kRelaxed)} != sealed(key, known))
      return std::nullopt;
    return std::bit_cast<Knowledge>(known);
  }

  void store(Position key, const Knowledge& knowledge) {
    const auto known = std::bit_cast<Words>(knowledge);
    const Words seal = sealed(key, known);
    Slot& slot = slots_[index_of(key)];
    for (int i = 0; i < 2; ++i) {
      slot[i].store(seal[i], kRelaxed);
      slot[2 + i].store(known[i], kRelaxed);
    }
  }

 private:
  using Words = std::array<uint64_t, 2>;
  using Slot = std::array<std::atomic<uint64_t>, 4>;
  static constexpr auto kRelaxed = std::memory_order_relaxed;

  static Words sealed(Position key, Words known) {
    const uint64_t hash = Position{known[0], known[1]}.hash();
    return {key.own ^ hash, key.opponent ^ hash};
  }
  size_t index_of(Position key) const { return key.hash() & (slots_.size() - 1); }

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
