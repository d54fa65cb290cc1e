// The positions that a certificate has reached, each once, with a move that leads to it.
#pragma once

#include <algorithm>
#include <vector>

#include "env/files/game_record.h"
#include "support/stop.h"
#include "support/system/zeroed_array.h"

namespace kalaha {

class PositionGraph {
 public:
  struct Node {
    Position position;
    uint32_t parent;
    uint8_t pit;
    uint8_t seat;
    int8_t move;  ///< The agent's, once it has been asked; otherwise kNoMove.

    GameState state() const { return {position, seat}; }
  };
  /// A node, its share of the index, and a place in the queue for every other node.
  static constexpr uint64_t kBytesPerNode = sizeof(Node) + 4 * sizeof(uint32_t) + 2;

  /// With `by_pits`, positions that differ only in their stores share a node.
  PositionGraph(uint64_t memory, bool by_pits)
      : nodes_(std::clamp<uint64_t>(memory / kBytesPerNode, 1, UINT32_MAX / 4)),
        by_pits_(by_pits) {}

  uint32_t size() const { return size_; }
  bool is_full() const { return size_ == nodes_.size(); }
  Node& operator[](uint32_t node) { return nodes_[node]; }

  /// The state's node, and whether it is new. The graph must not be full. After a stop in
  /// here, nothing more can be added.
  std::pair<uint32_t, bool> find_or_add(const GameState& state) {
    if (size_t{2} * size_ >= slots_.size()) grow_index();
    uint32_t& slot = slot_for(state);
    if (slot != 0) return {slot - 1, false};
    nodes_[size_] = {state.position, 0, 0, uint8_t(state.seat), kNoMove};
    slot = ++size_;
    return {slot - 1, true};
  }

  GameRecord line_to(uint32_t node) const {
    GameRecord record;
    record.start = nodes_[0].position;
    for (; node != 0; node = nodes_[node].parent) record.moves.push_back(nodes_[node].pit);
    std::reverse(record.moves.begin(), record.moves.end());
    return record;
  }

 private:
  Position key(Position position) const { return by_pits_ ? position.without_stores() : position; }

  uint32_t& slot_for(const GameState& state) {
    const Position wanted = key(state.position);
    for (uint64_t at = wanted.hash() + uint64_t(state.seat);; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 ||
          (key(nodes_[slot - 1].position) == wanted && nodes_[slot - 1].seat == state.seat)) {
        return slot;
      }
    }
  }

  void grow_index() {
    const size_t size = std::max<size_t>(2 * slots_.size(), 1024);
    slots_ = std::vector<uint32_t>();  // First, so that the two never take memory together.
    slots_.resize(size);
    for (uint32_t node = 0; node < size_; ++node) {
      if (node % 65536 == 65535) throw_if_stopped();
      slot_for(nodes_[node].state()) = node + 1;
    }
  }

  ZeroedArray<Node> nodes_;
  bool by_pits_;
  uint32_t size_ = 0;
  std::vector<uint32_t> slots_;  ///< Open addressing: a node's number plus one, or 0.
};

}  // namespace kalaha
