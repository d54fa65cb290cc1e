// What a search found, in one form for all searches, to be looked at.
#pragma once

#include <optional>

#include "agents/search/search.h"

namespace kalaha {

/// Values are in the network's terms, for the player to move in the node.
struct SearchTree {
  struct Branch {
    std::optional<float> prior;
    int visits = 0;
    float q = 0;
    bool is_exact = false;
    int child = 0;  ///< Its place among the nodes; 0 for none.
  };
  struct Node {
    Position position;
    std::optional<float> predicted = {};  ///< The network's own value.
    PerPit<Branch> branches = {};
  };

  std::vector<Node> nodes;          ///< The root comes first.
  bool skips_forced_moves = false;  ///< A branch then goes on to the next choice.
};

/// One visited move, or the root. Values are as in an Analysis: final margins, or else outcomes
/// from -1 to 1. All are for the player who moves at the root.
struct TreeEntry {
  int parent = -1;             ///< Its place among the entries.
  std::vector<int> pits = {};  ///< The move, and then any forced ones that were played on.
  Position position;           ///< After those.
  int seat = 0;                ///< Who sees it so: 0 for the root's player, 1 for the other.
  int visits = 0;
  std::optional<double> prior = {};
  std::optional<double> value = {};
  std::optional<double> predicted = {};
  bool is_exact = false;
  PerPit<std::optional<float>> priors = {};  ///< Of the moves from here, visited or not.
};

// For TreeSearch.
struct Node;
SearchTree tree_below(const Node& root);
std::vector<int> most_visited_line(const Node& root, int move);

/// Each entry comes after its parent.
std::vector<TreeEntry> entries_of(const SearchTree& tree, const Rules& rules, ValueKind kind);

/// A value in the network's terms, for the mover in `position`, as an Analysis gives it.
float in_users_terms(ValueKind kind, Position position, float value);

}  // namespace kalaha
