// Alpha-beta over the network's values, for play against the clock.
#pragma once

#include <memory>
#include <vector>

#include "agents/gumbel_search.h"
#include "support/stopwatch.h"
#include "support/zeroed_array.h"

namespace kalaha {

/// Deepens until the time is up or the value is proven. A move that the network dislikes is
/// searched less deeply, and a position that it values far outside the window not at all.
/// Predictions and bounds are kept from one move to the next. One for each thread.
class DeepSearch {
 public:
  /// `table` may be null.
  DeepSearch(std::shared_ptr<const Network> network, std::shared_ptr<const EndgameTable> table,
             double seconds);

  /// Without `every_move`, the q of any move but the best is only an upper bound.
  SearchResult search(Position root, bool every_move);

 private:
  /// Values are whole numbers of these parts of a stone.
  static constexpr int kStone = 16;

  struct Entry {
    Position key;
    std::array<uint8_t, kMaxPits> reductions;  ///< Depth that each move loses for its logit.
    int8_t best_move;
    int16_t predicted;
    int16_t low;
    int16_t high;
    uint8_t low_depth;
    uint8_t high_depth;
  };
  static_assert(sizeof(Entry) == 32);
  struct OutOfTime {};

  Entry& entry_for(Position position);
  void search_root(Position root, int depth, bool every_move, SearchResult& result);
  int value_of_move(Position position, int pit, int depth, int alpha, int beta);
  int value_of_position(Position position, int depth, int alpha, int beta);
  int best_of_moves(Position position, Entry& entry, int depth, int alpha, int beta);

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  double seconds_;
  ZeroedArray<Entry> entries_;
  Stopwatch clock_;
  uint64_t nodes_ = 0;
  uint64_t guesses_ = 0;  ///< Times that a value was not exact. A search that adds none is a proof.
  bool may_stop_ = false;
};

}  // namespace kalaha
