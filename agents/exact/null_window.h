// The solver's inner search: is the mover's lead at least some number of stones?
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>

#include "agents/exact/bounds_table.h"
#include "agents/exact/endgame_table.h"

namespace kalaha {

/// What the threads that work on one question share besides the tables. Each searches the whole
/// tree, but puts off positions that another is inside (ABDADA: Weill, 1996).
struct SearchTeam {
  std::atomic<bool> done{false};
  std::array<std::atomic<uint64_t>, 4096> busy{};  ///< Position numbers, by their hash.
};

/// Alpha-beta with a window of zero width, down to the endgame table. One for each thread.
class NullWindowSearch {
 public:
  /// `team` may be null. `poll` is called every few milliseconds, and may throw to end the search.
  NullWindowSearch(const EndgameTable& table, BoundsTable& known, SearchTeam* team,
                   std::function<void()> poll);

  /// A lower bound on the mover's lead that is at least `target`, or an upper bound below it.
  /// Nothing if a team mate answered first. The table must not cover the position.
  std::optional<int> test(Position position, int target);

  uint64_t nodes() const { return nodes_; }

 private:
  struct Node {
    Position position;
    uint64_t number;
    BoundsTable::Key key;
    int stones;
  };
  struct Child {
    Node node;
    int gain;
    Next next;
    int pit;
    int priority;
  };
  struct Children {
    std::array<Child, kMaxPits> items;
    std::array<const Child*, kMaxPits> open;  ///< The items that need a search.
    int count = 0;
    int best = -kMaxStones;  ///< The best bound among the moves that are settled.
    int best_pit = kNoMove;

    void settle(int pit, int bound) {
      if (bound > best) best_pit = pit;
      best = std::max(best, bound);
    }
  };
  struct TeamMateFinished {};

  void locate(Position position, Node& node) const;
  Bounds bounds_of(const Child& child) const;
  void expand(const Node& node, int target, Children& children) const;
  void search_children(const Node& node, int target, int hint, Children& children);
  int search_child(const Child& child, int target);
  int search(const Node& node, int target);
  std::atomic<uint64_t>* busy_mark(const Node& node) const;

  const EndgameTable& table_;
  BoundsTable& known_;
  SearchTeam* team_;
  std::function<void()> poll_;
  uint64_t nodes_ = 0;
};

}  // namespace kalaha
