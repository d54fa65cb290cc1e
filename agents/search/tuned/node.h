// The forest's node, packed for speed.
#pragma once

#include "agents/search/tuned/formulas.h"

namespace kalaha {

/// A move of a node, in one word.
class Edge {
 public:
  static constexpr int kMaxNodes = INT32_MAX / 8;

  /// No edge: above a root, or beyond a move whose value is exact.
  Edge() = default;
  Edge(int node, int pit) : word_(8 * node + pit) {}

  bool exists() const { return word_ >= 0; }
  int node() const { return word_ >> 3; }
  int pit() const { return word_ & 7; }
  bool operator==(const Edge&) const = default;

 private:
  int32_t word_ = -1;
};

/// Values are for the player to move here.
struct alignas(32) TunedNode {
  MoveStats stats;
  /// Where the next visit to each move will leave the tree. Back-up keeps this up to date, so a
  /// simulation need not walk down. None if the move is proven.
  std::array<Edge, 8> frontier;
  OwnView own;
  float total_visits;
  Edge parent;
  // The parent's q is `reward` plus or minus this node's value.
  int16_t reward;
  Next next;
  uint8_t unproven;  ///< A bit for each legal move whose value is not yet exact.
  Position position;
};
static_assert(sizeof(TunedNode) == kTunedNodeBytes);

}  // namespace kalaha
