// The tuned search, fast. Read plain.cpp first: this gives the same results.
#include "agents/search/search_tree.h"
#include "agents/search/shortcuts.h"
#include "agents/search/tuned/node.h"
#include "agents/search/tuned/work_list.h"
#include "models/inference/prediction_cache.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// All trees share one array of nodes, in which the first are the roots. Each stage of a simulation
/// is a loop over the trees, which do not depend on each other, so the processor overlaps them.
class Forest final : public Search {
 public:
  explicit Forest(const SearchParts& parts)
      : network_(parts.network), table_(parts.table), settings_(parts.settings) {}

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    plant(roots);
    while (!selected_.empty()) {
      throw_if_stopped();
      const int first_leaf = used_;
      for (const Edge edge : selected_.take()) expand(edge);
      evaluate(first_leaf);
      while (!updates_.empty()) back_up_one_level(updates_.take());
      for (const Update& update : at_roots_.take()) select_at_root(update);
    }
    for (size_t i = 0; i < roots.size(); ++i) results[i] = conclude(nodes_[i], roots[i]);
  }

  /// A node knows only its parent, and comes after it. So one pass finds the whole line.
  std::vector<int> line(int root, int move) const override {
    std::vector<int> pits;
    extend_line(network_->rules(), nodes_[root].position, move, pits);
    Edge last(root, move);
    for (int index = root; index < used_; ++index) {
      const TunedNode& node = nodes_[index];
      if (node.parent != last || node.total_visits == 0) continue;
      last = {index, best_visited(node.stats, node.stats.q)};
      extend_line(network_->rules(), node.position, last.pit(), pits);
    }
    return pits;
  }

  SearchTree tree(int root) const override {
    SearchTree tree = {{}, true};
    std::vector<int> places(used_, -1);
    for (int index = root; index < used_; ++index) {
      const TunedNode& node = nodes_[index];
      const int parent = node.parent.exists() ? places[node.parent.node()] : -1;
      if (index != root && parent < 0) continue;
      places[index] = static_cast<int>(tree.nodes.size());
      if (index != root) tree.nodes[parent].branches[node.parent.pit()].child = places[index];
      SearchTree::Node& copy =
          tree.nodes.emplace_back(SearchTree::Node{node.position, node.own.value});
      for (const int pit : legal_moves(node.position)) {
        copy.branches[pit] = {softmax(node.stats.logits)[pit], int(node.stats.visits[pit]),
                              node.stats.q[pit], !Moves(node.unproven).contains(pit)};
      }
    }
    return tree;
  }

 private:
  /// News of an edge, on its way to the root.
  struct Update {
    Edge edge;
    float q;
    float line_doubt;
    Edge frontier;
  };

  /// What back-up has worked out for a node so far.
  struct Summary {
    const TunedNode* node;
    int best;
    Edge frontier;
    float searched;
  };

  /// All allocation is here, and only for a search that is larger than those before.
  void plant(std::span<const Root> roots) {
    const size_t nodes = roots.size() * size_t(settings_.simulations + 1);
    if (nodes > Edge::kMaxNodes) throw RunError("a search of {} nodes is too large", nodes);
    nodes_.resize(std::max(nodes_.size(), nodes));
    budgets_.resize(roots.size());
    predictions_.resize(roots.size());
    summaries_.resize(roots.size());
    batch_.make_room(roots.size());
    selected_.make_room(roots.size());
    updates_.make_room(roots.size());
    at_roots_.make_room(roots.size());
    used_ = 0;
    for (const Root& root : roots) add_leaf(Edge(), {root.position, 0, 0, Next::kAgain});
    roots_ = used_;
    evaluate(0);
    for (int i = 0; i < roots_; ++i) {
      budgets_[i] = float(budget_for(roots[i], settings_.simulations));
      selected_.add_if(budgets_[i] > 0, {i, argmax(nodes_[i].stats.logits)});
    }
  }

  /// Expansion: makes the node for an edge, unless its value is known exactly.
  void expand(Edge edge) {
    const Position before = nodes_[edge.node()].position;
    const Outcome outcome = play_until_a_choice(network_->rules(), before, edge.pit());
    if (const EndgameTable* table = table_.get(); is_exact(table, outcome)) {
      report({edge, exact_value(network_->value_kind(), table, before, outcome), kLeastLogDoubt,
              Edge()});
    } else {
      add_leaf(edge, outcome);
    }
  }

  void add_leaf(Edge parent, const Outcome& outcome) {
    TunedNode& node = nodes_[used_++];
    node.position = outcome.after;
    node.parent = parent;
    node.reward =
        static_cast<int16_t>(reward(network_->value_kind(), outcome.gain, outcome.next, 0));
    node.next = outcome.next;
    batch_.add(outcome.after);
  }

  /// Evaluation: one batch for the new leaves of all trees.
  void evaluate(int first_leaf) {
    cache_.evaluate(batch_.take(), std::span(predictions_).first(used_ - first_leaf));
    for (int leaf = first_leaf; leaf < used_; ++leaf)
      receive(leaf, predictions_[leaf - first_leaf]);
  }

  void receive(int leaf, const Prediction& prediction) {
    TunedNode& node = nodes_[leaf];
    const Moves moves = legal_moves(node.position);
    node.own =
        own_view(prediction.value, log_doubt_of(*network_, prediction, node.position, constants_),
                 value_limit(network_->value_kind(), node.position), constants_);
    node.stats = first_stats(prediction, moves, node.own, constants_);
    node.unproven = static_cast<uint8_t>(moves.mask());
    node.total_visits = 0;
    for (int pit = 0; pit < 8; ++pit) node.frontier[pit] = {leaf, pit};
    if (leaf < roots_) return;
    report({node.parent,
            q_of(node, node.own.value),
            node.own.log_doubt,
            {leaf, argmax(node.stats.logits)}});
  }

  /// Back-up: gives edges their news, and passes what follows from that on toward the roots. As one
  /// loop it would be a chain too long for the processor to overlap with the next.
  void back_up_one_level(std::span<const Update> updates) {
    const std::span summaries = std::span(summaries_).first(updates.size());
    for (size_t i = 0; Summary& summary : summaries) {
      const TunedNode& node = take_in(updates[i++]);
      summary.node = &node;  // A field at a time: to assign it whole stalls on the store.
      summary.best = argmax(node.stats.q);
      summary.frontier = next_frontier(node, node.own.sharpness);
    }
    for (Summary& summary : summaries)
      summary.searched = searched_value(*summary.node, summary.best);
    for (const auto& [node, best, frontier, searched] : summaries) {
      report({node->parent, q_of(*node, value_of(*node, best, searched)),
              node->stats.line_doubt[best], frontier});
    }
  }

  /// Selection: the root picks its move, and the tree knows where that leads.
  void select_at_root(const Update& update) {
    const TunedNode& root = take_in(update);
    const Edge edge = next_frontier(root, 1 / constants_.root_breadth * root.own.sharpness);
    selected_.add_if(edge.exists() && root.total_visits < budgets_[update.edge.node()], edge);
  }

  TunedNode& take_in(const Update& update) {
    TunedNode& node = nodes_[update.edge.node()];
    MoveStats& stats = node.stats;
    const int pit = update.edge.pit();
    // Whole-vector updates: writing one lane would stall the vector reads that follow.
    const PitVector chosen = indicator(1U << pit);
    stats.q = stats.q * (1 - chosen) + update.q * chosen;
    stats.line_doubt = stats.line_doubt * (1 - chosen) + update.line_doubt * chosen;
    stats.visits += chosen;
    node.total_visits += 1;
    node.frontier[pit] = update.frontier;
    node.unproven &= ~(unsigned{!update.frontier.exists()} << pit);
    return node;
  }

  /// None if the node is proven.
  Edge next_frontier(const TunedNode& node, float sharpness) const {
    if (node.unproven == 0) return {};
    return node.frontier[most_urgent(sharpness * node.stats.q, node.stats, Moves(node.unproven),
                                     constants_)];
  }

  /// Of a node that has visits, and whose `best` move is given.
  float searched_value(const TunedNode& node, int best) const {
    return soft_maximum(node.stats.q, node.stats.q[best],
                        cooled(node.own.sharpness, node.total_visits, constants_));
  }

  float value_of(const TunedNode& node, int best, float searched) const {
    const MoveStats& stats = node.stats;
    if (node.unproven == 0) return stats.q.maxCoeff();
    if (settings_.backs_up_mean) return mean_value(node.own, stats, node.total_visits);
    return blended_value(node.own, searched, stats.line_doubt[best], node.total_visits, constants_);
  }

  static float q_of(const TunedNode& node, float value) {
    return back_up(static_cast<float>(node.reward), node.next, value);
  }

  /// The roots' news waits in a list of its own, so that no loop has to ask which kind it has.
  void report(const Update& update) {
    const bool is_at_root = update.edge.node() < roots_;
    at_roots_.add_if(is_at_root, update);
    updates_.add_if(!is_at_root, update);
  }

  SearchResult conclude(const TunedNode& root, const Root& asked) const {
    const MoveStats& stats = root.stats;
    SearchResult result = chosen_moves(stats, root.unproven == 0, asked, constants_);
    result.value = root.own.value;
    PitVector target = stats.logits;
    if (root.total_visits > 0) {
      const int best = argmax(stats.q);
      result.value = value_of(root, best, searched_value(root, best));
      target = kPriorInTarget * stats.logits +
               target_slope(root.own, float(settings_.logits_per_stone)) * stats.q;
    }
    fill_moves(result, root.position, stats, target);
    return result;
  }

  std::shared_ptr<const Network> network_;
  PredictionCache cache_{network_};
  std::shared_ptr<const EndgameTable> table_;
  SearchSettings settings_;
  TunedConstants constants_ = settings_.constants;
  std::vector<TunedNode> nodes_;
  int roots_ = 0;
  int used_ = 0;
  std::vector<float> budgets_;  ///< Each root's simulations.
  WorkList<Edge> selected_;
  WorkList<Update> updates_;
  WorkList<Update> at_roots_;
  WorkList<Position> batch_;
  std::vector<Prediction> predictions_;
  std::vector<Summary> summaries_;
};

}  // namespace

std::unique_ptr<Search> make_forest(const SearchParts& parts) {
  return std::make_unique<Forest>(parts);
}

std::unique_ptr<Search> make_tuned(const SearchParts& parts) {
  return parts.settings.without == 0 ? make_forest(parts) : make_plain_tuned(parts);
}

}  // namespace kalaha
