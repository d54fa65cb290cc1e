// The solver's inner search: is the mover's lead at least some number of stones?
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <optional>

#include "agents/exact/bounds_table.h"
#include "agents/exact/expansion.h"

namespace kalaha {

class MoveOrderer;

/// What the threads that work on one claim share besides the tables. Each searches the whole tree,
/// but puts off positions that another is inside (ABDADA: Weill, 1996).
struct SearchTeam {
  static constexpr int kBits = 12;
  std::atomic<bool> done{false};
  std::array<std::atomic<uint64_t>, 1 << kBits> busy{};  ///< Hashes of positions.
};

/// Alpha-beta with a window of zero width, down to the endgame table. One for each thread.
///
/// An orderer only decides which move is searched first, and by which search. Every bound comes
/// from an `Expansion`, which knows no prediction.
class NullWindowSearch {
 public:
  struct Context {
    SearchTeam* team = nullptr;
    MoveOrderer* orderer = nullptr;
    /// Gets `take_nodes` every few milliseconds. It may throw to end the search.
    std::function<void(uint64_t)> poll = nullptr;
    std::function<void(const Fact&)> keep = nullptr;
  };

  NullWindowSearch(const EndgameTable& table, BoundsTable& known, Context context);

  /// A lower bound on the mover's lead that reaches the target, or an upper bound below it.
  /// Nothing if a team mate answered first. The table must not cover the position.
  std::optional<int> test(Claim claim);

  /// The nodes since the last call.
  uint64_t take_nodes() { return nodes_ - std::exchange(nodes_taken_, nodes_); }

 private:
  using Choices = Expansion<BoundsTable>;
  using Node = Choices::Child;
  struct TeamMateFinished {};

  int search(const Node& node);
  Bounds search_moves(const Node& node, int hint);
  int search_marked(const Node& node);
  std::atomic<uint64_t>* busy_mark(const Node& node) const;
  void poll();

  const EndgameTable& table_;
  BoundsTable& known_;
  Context context_;
  uint64_t nodes_ = 0;
  uint64_t nodes_taken_ = 0;
  uint64_t pauses_ = 0;
};

}  // namespace kalaha
