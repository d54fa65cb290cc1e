// The solver's search for claims that should take only a few nodes, which are nearly all of them.
#pragma once

#include <optional>
#include <vector>

#include "agents/exact/expansion.h"
#include "models/inference/prediction_cache.h"

namespace kalaha {

/// Bounds on the latest positions of one thread, few enough to stay in the processor's cache. An
/// entry is the whole position, with the mover's least and greatest share in place of the stores.
class RecentBounds {
 public:
  using Key = Position;

  static Key key(Position position, int /*stones*/) { return position.without_stores(); }
  void prefetch(Key key) const { __builtin_prefetch(&entries_[slot(key)]); }

  Bounds find(Key key, int stones) const {
    const Position entry = entries_[slot(key)];
    if (entry.without_stores() != key) return {-stones, stones};
    return {2 * store_of(entry.own) - stones, 2 * store_of(entry.opponent) - stones};
  }

  void store(Key key, int stones, Bounds bounds) {
    entries_[slot(key)] = {key.own + in_store((bounds.low + stones) / 2),
                           key.opponent + in_store((bounds.high + stones) / 2)};
  }

 private:
  static constexpr int kBits = 14;
  static size_t slot(Key key) { return quick_hash(key) >> (64 - kBits); }

  /// At first the empty board, which nobody asks about.
  std::vector<Position> entries_ = std::vector<Position>(size_t{1} << kBits);
};

/// It asks neither the guide nor the shared transposition table, since either takes longer than a
/// node does. One for each thread.
class QuickSearch {
 public:
  explicit QuickSearch(const EndgameTable& table) : table_(table) {}

  /// A bound that settles the claim, or nothing if that is not quick after all. Adds to `nodes`.
  std::optional<int> test(Claim claim, uint64_t& nodes);

 private:
  int search(Claim claim, int stones);

  const EndgameTable& table_;
  RecentBounds recent_;
  int nodes_left_ = 0;
};

}  // namespace kalaha
