#include "agents/search/search_tree.h"

#include "agents/search/shortcuts.h"
#include "agents/search/tree.h"
#include "env/files/game_record.h"

namespace kalaha {
namespace {

int add_with_descendants(const Node& node, SearchTree& tree) {
  const int index = static_cast<int>(tree.nodes.size());
  tree.nodes.push_back({node.position, float(node.value)});
  for (const int pit : legal_moves(node.position)) {
    const Node* const child = node.children[pit];
    const bool ends = child != nullptr && child->next == Next::kOver;
    const int below = child == nullptr || ends ? 0 : add_with_descendants(*child, tree);
    tree.nodes[index].branches[pit] = {float(node.prior[pit]), int(node.visits[pit]),
                                       float(node.q()[pit]), ends, below};
  }
  return index;
}

class EntryLister {
 public:
  EntryLister(const SearchTree& tree, const Rules& rules, ValueKind kind)
      : tree_(tree), rules_(rules), kind_(kind) {}

  std::vector<TreeEntry> list() {
    const SearchTree::Node& root = tree_.nodes.at(0);
    entries_.push_back({.position = root.position});
    for (const SearchTree::Branch& branch : root.branches) entries_[0].visits += branch.visits;
    add_below(root);
    return std::move(entries_);
  }

 private:
  /// `node` is that of the latest entry.
  void add_below(const SearchTree::Node& node) {
    const int parent = static_cast<int>(entries_.size()) - 1;
    const int seat = entries_[parent].seat;
    const auto at_the_root = [&](float value) {
      return (seat == 0 ? 1 : -1) * double{in_users_terms(kind_, node.position, value)};
    };
    if (node.predicted) entries_[parent].predicted = at_the_root(*node.predicted);
    for (int pit = 0; pit < rules_.pits(); ++pit) {
      const SearchTree::Branch& branch = node.branches[pit];
      entries_[parent].priors[pit] = branch.prior;
      if (branch.visits == 0) continue;
      std::vector<int> pits;
      if (tree_.skips_forced_moves) {
        extend_line(rules_, node.position, pit, pits);
      } else {
        pits.push_back(pit);
      }
      GameState state = {node.position, seat};
      for (const int move : pits) state.play(rules_, move);
      entries_.push_back({parent, pits, state.position, state.seat, branch.visits, branch.prior,
                          at_the_root(branch.q), std::nullopt, branch.is_exact});
      if (branch.child != 0) add_below(tree_.nodes[branch.child]);
    }
  }

  const SearchTree& tree_;
  const Rules& rules_;
  ValueKind kind_;
  std::vector<TreeEntry> entries_;
};

}  // namespace

SearchTree Search::tree(int /*root*/) const { return {}; }

SearchTree tree_below(const Node& root) {
  SearchTree tree;
  add_with_descendants(root, tree);
  return tree;
}

std::vector<int> most_visited_line(const Node& root, int move) {
  std::vector<int> pits = {move};
  const Node* node = root.children[move];
  for (; node != nullptr && node->visits.sum() > 0; node = node->children[pits.back()])
    pits.push_back(node->argmax(node->visits));
  return pits;
}

std::vector<TreeEntry> entries_of(const SearchTree& tree, const Rules& rules, ValueKind kind) {
  return EntryLister(tree, rules, kind).list();
}

float in_users_terms(ValueKind kind, Position position, float value) {
  return kind == ValueKind::kMargin ? static_cast<float>(position.store_lead()) + value
                                    : std::clamp(value / kWinWorth, -1.0F, 1.0F);
}

}  // namespace kalaha
