// The tuned search, fast. Read plain.cpp first: this gives the same results.
#include "agents/search/gumbel.h"
#include "agents/search/shortcuts.h"
#include "agents/search/tuned/node.h"
#include "agents/search/tuned/work_list.h"
#include "models/inference/prediction_cache.h"

namespace kalaha {
namespace {

/// All trees share one array of nodes, in which the first are the roots. Each stage of a simulation
/// is a loop over the trees, which do not depend on each other, so the processor overlaps them.
class Forest final : public Search {
 public:
  explicit Forest(const SearchParts& parts)
      : network_(parts.network),
        table_(parts.table),
        settings_(parts.settings),
        slope_(static_cast<float>(settings_.logits_per_stone)) {
    for (int m = 1; m <= kMaxPits; ++m) schedules_[m] = halving_schedule(m, settings_.simulations);
  }

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    plant(roots);
    for (int simulation = 0; simulation < settings_.simulations; ++simulation) {
      throw_if_stopped();
      const int first_leaf = used_;
      for (int root = 0; root < std::ssize(roots); ++root) select(root, simulation);
      for (const Edge edge : selected_.take()) expand(edge);
      evaluate(first_leaf);
      while (!updates_.empty()) {
        for (const Update update : updates_.take()) back_up_one_level(update);
      }
    }
    for (int root = 0; root < std::ssize(roots); ++root) results[root] = conclude(root);
  }

  /// A node knows only its parent, and comes after it. So one pass finds the whole line.
  std::vector<int> line(int root, int move) const override {
    std::vector<int> pits;
    extend_line(network_->rules(), nodes_[root].position, move, pits);
    Edge last(root, move);
    for (int index = root; index < used_; ++index) {
      const TunedNode& node = nodes_[index];
      if (node.parent != last || node.total_visits == 0) continue;
      last = {index, argmax(node.q + (1 - node.visits.min(1.0F)) * kIllegal)};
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
          tree.nodes.emplace_back(SearchTree::Node{node.position, node.predicted});
      for (const int pit : legal_moves(node.position)) {
        copy.branches[pit] = {softmax(node.logits)[pit], int(node.visits[pit]), node.q[pit],
                              !Moves(node.unproven).contains(pit)};
      }
    }
    return tree;
  }

 private:
  struct Halving {
    PitVector gumbel;
    const int* schedule;
  };

  /// A new value for an edge, on its way to the root.
  struct Update {
    Edge edge;
    float q;
    Edge frontier;
  };

  /// All allocation is here, and only for a search that is larger than those before.
  void plant(std::span<const Root> roots) {
    const size_t nodes = roots.size() * size_t(settings_.simulations + 1);
    if (nodes > Edge::kMaxNodes) throw RunError("a search of {} nodes is too large", nodes);
    nodes_.resize(std::max(nodes_.size(), nodes));
    halvings_.resize(roots.size());
    predictions_.resize(roots.size());
    batch_.make_room(roots.size());
    selected_.make_room(roots.size());
    updates_.make_room(roots.size());
    used_ = 0;
    for (size_t i = 0; i < roots.size(); ++i) {
      add_leaf(Edge(), {roots[i].position, 0, 0, Next::kAgain});
      const Moves moves = legal_moves(roots[i].position);
      halvings_[i] = {PitVector::Zero(),
                      schedules_[std::min(moves.size(), settings_.considered_moves)].data()};
      if (roots[i].random == nullptr) continue;
      for (const int pit : moves) halvings_[i].gumbel[pit] = roots[i].random->gumbel();
    }
    evaluate(0);
  }

  /// Selection: sequential halving picks the root's move, and the tree knows where that leads. A
  /// proven move only counts the visit.
  void select(int index, int simulation) {
    const TunedNode& root = nodes_[index];
    const auto due = static_cast<float>(halvings_[index].schedule[simulation]);
    const int pit = select_root(root, halvings_[index].gumbel, slope_, due);
    const bool proven = !root.frontier[pit].exists();
    selected_.add_if(!proven, root.frontier[pit]);
    updates_.add_if(proven, {{index, pit}, root.q[pit], Edge()});
  }

  /// Expansion: makes the node for an edge, unless its value is known exactly.
  void expand(Edge edge) {
    const Position before = nodes_[edge.node()].position;
    const Outcome outcome = play_until_a_choice(network_->rules(), before, edge.pit());
    if (const EndgameTable* table = table_.get(); is_exact(table, outcome)) {
      updates_.add({edge, exact_value(network_->value_kind(), table, before, outcome), Edge()});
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
    const PitVector illegal = only(moves);
    const PitVector logits = logits_of(prediction, moves);
    const float limit = value_limit(network_->value_kind(), node.position);
    node.unproven = static_cast<uint8_t>(moves.mask());
    node.logits = logits - logits.maxCoeff();
    node.predicted = std::min(std::max(prediction.value, -limit), limit);
    node.q = guessed_q(node.predicted, node.logits) + illegal;
    node.visits.setZero();
    node.total_visits = 0;
    for (int pit = 0; pit < 8; ++pit) node.frontier[pit] = {leaf, pit};
    report_to_parent(node, node.predicted, {leaf, argmax(logits)});
  }

  /// Back-up: gives an edge its new value, and passes the news on toward the root.
  void back_up_one_level(const Update& update) {
    TunedNode& node = nodes_[update.edge.node()];
    const int pit = update.edge.pit();
    // Whole-vector updates: writing one lane would stall the vector reads that follow.
    const PitVector chosen = indicator(1U << pit);
    node.q = node.q * (1 - chosen) + update.q * chosen;
    node.visits += chosen;
    node.total_visits += 1;
    node.frontier[pit] = update.frontier;
    node.unproven &= ~(unsigned{!update.frontier.exists()} << pit);
    if (!node.parent.exists()) return;
    report_to_parent(node, value_of(node, settings_.backs_up_mean),
                     node.unproven == 0 ? Edge() : node.frontier[select_interior(node, slope_)]);
  }

  void report_to_parent(const TunedNode& node, float value, Edge frontier) {
    const float q = back_up(static_cast<float>(node.reward), node.next, value);
    updates_.add_if(node.parent.exists(), {node.parent, q, frontier});
  }

  SearchResult conclude(int index) const {
    const TunedNode& root = nodes_[index];
    const PitVector improved =
        root.total_visits > 0 ? improved_logits(root, kPriorInTarget, slope_) : root.logits;
    const PitVector policy = softmax(improved);
    SearchResult result;
    result.move = root.unproven == 0
                      ? argmax(root.q)
                      : select_root(root, halvings_[index].gumbel, slope_, root.visits.maxCoeff());
    result.best_move = argmax(improved);
    result.value = root.total_visits > 0 ? value_of(root, settings_.backs_up_mean) : root.predicted;
    for (const int pit : legal_moves(root.position)) {
      result.policy[pit] = policy[pit];
      result.q[pit] = root.q[pit];
      result.visits[pit] = static_cast<int>(root.visits[pit]);
    }
    return result;
  }

  std::shared_ptr<const Network> network_;
  PredictionCache cache_{network_};
  std::shared_ptr<const EndgameTable> table_;
  SearchSettings settings_;
  float slope_;
  std::array<std::vector<int>, kMaxPits + 1> schedules_;  ///< By the number of moves.
  std::vector<TunedNode> nodes_;
  int used_ = 0;
  std::vector<Halving> halvings_;
  WorkList<Edge> selected_;
  WorkList<Update> updates_;
  WorkList<Position> batch_;
  std::vector<Prediction> predictions_;
};

}  // namespace

std::unique_ptr<Search> make_forest(const SearchParts& parts) {
  return std::make_unique<Forest>(parts);
}

std::unique_ptr<Search> make_tuned(const SearchParts& parts) {
  return parts.settings.without == 0 ? make_forest(parts) : make_plain_tuned(parts);
}

}  // namespace kalaha
