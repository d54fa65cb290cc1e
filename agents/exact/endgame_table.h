// The exact value of every position with few stones in play, a byte each.
#pragma once

#include <atomic>
#include <span>
#include <thread>

#include "env/position_index.h"
#include "support/notify.h"
#include "support/system/files.h"
#include "support/system/zeroed_array.h"
#include "support/thread_pool.h"

namespace kalaha {

/// Where tables are kept between runs, and who hears about the work.
struct TableSource {
  Path cache;  ///< Empty for no cache.
  Notify warn = ignore_notice;
  Notify progress = ignore_notice;
};

class EndgameTable {
 public:
  /// Loads what the cache holds of the table for up to `stones` in play, and builds the rest.
  EndgameTable(const Rules& rules, int stones, ThreadPool& pool, const TableSource& source);
  /// Loads as much, but leaves the rest to a thread of its own, which works in silence and ends
  /// with the table. Meanwhile `covers` is true of more and more positions.
  EndgameTable(const Rules& rules, int stones, const Path& cache_folder);
  EndgameTable(const EndgameTable&) = delete;
  EndgameTable& operator=(const EndgameTable&) = delete;
  ~EndgameTable();

  const Rules& rules() const { return rules_; }
  const PositionIndex& index() const { return index_; }
  int stones() const { return stones_; }
  uint64_t bytes() const { return shares_.size(); }
  bool covers(Position position) const {
    return position.stones_in_play() <= ready_.load(std::memory_order_acquire);
  }

  /// The mover's lead in the stones still to be won, under perfect play.
  int lead(Position position) const { return lead(index_.of(position), position.stones_in_play()); }
  int lead(uint64_t number, int stones_in_play) const {
    return 2 * shares_[number] - stones_in_play;
  }
  void prefetch(uint64_t number) const { __builtin_prefetch(&shares_[number]); }

  /// The first of the best moves, for a covered position whose game is not over.
  int best_move(Position position) const;

 private:
  void complete(ThreadPool& pool, const TableSource& source);
  std::span<char> level(int stones);
  void build_level(int stones, ThreadPool& pool);
  void build_tile(std::span<const Side> first, std::span<const Side> second);
  void settle(Position position);

  Rules rules_;
  PositionIndex index_;
  int stones_;
  ZeroedArray<uint8_t> shares_;  ///< How many of the stones in play the mover gets.
  std::atomic<int> ready_ = 0;   ///< The levels up to this are whole.
  std::atomic<bool> is_ending_ = false;
  std::thread builder_;
};

}  // namespace kalaha
