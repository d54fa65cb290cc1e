// Monte Carlo tree search with a network, as Gumbel and PUCT share it.
#pragma once

#include <Eigen/Core>

#include "agents/search/search_tree.h"
#include "models/inference/prediction_cache.h"
#include "support/stop.h"

namespace kalaha {

/// A number for each pit, padded to eight. Arithmetic works on all of them at once.
using Scores = Eigen::Array<double, 8, 1>;

/// For each pit, `then` if the condition holds. Eigen 3's `select` takes the pits one by one, while
/// a compiler does this loop with vectors.
inline Scores where(const auto& condition, const Scores& then, double otherwise) {
  Scores chosen;
#pragma GCC unroll 1
  for (int pit = 0; pit < 8; ++pit) {
    const double score = then[pit];
    chosen[pit] = condition.coeff(pit) ? score : otherwise;
  }
  return chosen;
}

/// The floor, which no float can tell from 0, keeps out of the slow subnormal range.
inline Scores softmax(const Scores& logits) {
  const Scores weights = (logits - logits.maxCoeff()).max(-200).exp();
  return weights / weights.sum();
}

/// Values are for the player to move here.
struct alignas(64) Node {
  explicit Node(Position at, Node* from = nullptr, int by = kNoMove, Next then = Next::kAgain,
                float worth = 0)
      : position(at), parent(from), pit(by), next(then), reward(worth) {}

  Position position;
  Node* parent;  ///< With the next three: the move that leads here.
  int pit;
  Next next;
  float reward;
  double value = 0;  ///< v, from the network. It stays 0 where the game is over.
  PerPit<Node*> children = {};
  Scores logits = Scores::Constant(-HUGE_VAL);  ///< Which an empty pit keeps.
  Scores prior = Scores::Zero();                ///< P(a)
  Scores visits = Scores::Zero();               ///< N(a)
  Scores total = Scores::Zero();                ///< W(a): the sum of what those visits found.

  Scores q() const { return total / visits.max(1); }
  /// The mean over this node's visits, of which the network's value is the first.
  double mean_value() const { return (value + total.sum()) / (1 + visits.sum()); }

  void receive(const Prediction& prediction) {
    // The softmax, of the legal moves alone. Without wide vectors that is much the faster way.
    double greatest = -HUGE_VAL;
    double sum = 0;
    const Moves moves = legal_moves(position);
    for (const int move : moves)
      greatest = std::max(greatest, logits[move] = prediction.logits[move]);
    for (const int move : moves)
      sum += prior[move] = std::exp(std::max(logits[move] - greatest, -200.0));
    prior /= sum;
    value = prediction.value;
  }

  /// The legal move with the greatest score; of equals, the first pit.
  int argmax(const Scores& scores) const {
    const Scores legal = where(logits > -HUGE_VAL, scores, -HUGE_VAL);
    const double greatest = legal.maxCoeff();
    unsigned best = 0;
    for (int move = 0; move < 8; ++move) best |= unsigned{legal[move] >= greatest} << move;
    return std::countr_zero(best);
  }
};

/// A `Method`, made for each root, says which move to `select` in a node, and at the end gives the
/// `move` to play and the `policy` to learn. All trees take each step together.
template <class Method>
class TreeSearch final : public Search {
 public:
  explicit TreeSearch(SearchParts parts) : parts_(std::move(parts)) {}

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    walks_.clear();  // The last search may have been cut short.
    returns_.clear();
    nodes_.clear();
    nodes_.reserve(roots.size() * size_t(parts_.settings.simulations + 1));  // So no node moves.
    for (const Root& root : roots) nodes_.emplace_back(root.position);
    evaluate(nodes_);
    std::vector<Method> methods;
    methods.reserve(roots.size());
    for (size_t i = 0; i < roots.size(); ++i) methods.emplace_back(parts_, roots[i], nodes_[i]);

    for (int simulation = 0; simulation < parts_.settings.simulations; ++simulation) {
      throw_if_stopped();
      const size_t old_nodes = nodes_.size();
      for (size_t i = 0; i < roots.size(); ++i) walks_.push_back({&methods[i], &nodes_[i]});
      while (!walks_.empty()) descend();
      evaluate(std::span(nodes_).subspan(old_nodes));
      for (Return& leaf : returns_) leaf.value = leaf.node->value;
      while (!returns_.empty()) ascend();
    }

    for (size_t i = 0; i < roots.size(); ++i) {
      const Node& root = nodes_[i];
      const Scores policy = methods[i].policy(root);
      results[i] = {methods[i].move(root), root.argmax(policy), float(root.mean_value())};
      for (const int pit : legal_moves(root.position)) {
        results[i].policy[pit] = float(policy[pit]);
        results[i].q[pit] = float(root.visits[pit] > 0 ? root.q()[pit] : root.value);
        results[i].visits[pit] = int(root.visits[pit]);
      }
    }
  }

  // These two are only for looking at a search afterwards.
  std::vector<int> line(int i, int pit) const override { return most_visited_line(nodes_[i], pit); }
  SearchTree tree(int i) const override { return tree_below(nodes_[i]); }

 private:
  struct Walk {
    const Method* method;
    Node* node;
    int pit = kNoMove;
    Node* child = nullptr;
  };
  /// A leaf's value on its way back, for the player to move in `node`.
  struct Return {
    const Node* node;
    double value = 0;
  };

  /// Hundreds of trees do not fit the processor's cache, so a node is fetched some walks early.
  static constexpr size_t kLookahead = 8;
  static void prefetch(const Node& node) {
    for (size_t byte = 0; byte < sizeof(Node); byte += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(&node) + byte);
  }

  /// Selection: each walk goes one move down, and that move gets a visit. A walk ends at a new
  /// node, or where the game is over.
  void descend() {
    for (size_t i = 0; i < walks_.size(); ++i) {
      if (i + kLookahead < walks_.size()) prefetch(*walks_[i + kLookahead].node);
      auto& [method, node, pit, child] = walks_[i];
      pit = method->select(*node);
      node->visits[pit] += 1;
      child = node->children[pit];
    }
    size_t going_on = 0;
    for (const auto [method, node, pit, child] : walks_) {
      if (child != nullptr && child->next != Next::kOver) {
        walks_[going_on++] = {method, child};
      } else {
        returns_.push_back({child != nullptr ? child : expand(*node, pit)});
      }
    }
    walks_.resize(going_on);
  }

  Node* expand(Node& node, int pit) {
    const auto [after, gain, captured, next] = play(parts_.network->rules(), node.position, pit);
    const float worth = reward(parts_.network->value_kind(), gain, next, after.store_lead());
    return node.children[pit] = &nodes_.emplace_back(after, &node, pit, next, worth);
  }

  /// Evaluation: one batch for the new nodes of all trees.
  void evaluate(std::span<Node> nodes) {
    batch_.clear();
    for (const Node& node : nodes) {
      if (node.next != Next::kOver) batch_.push_back(node.position);
    }
    predictions_.resize(batch_.size());
    cache_.evaluate(batch_, predictions_);
    auto prediction = predictions_.begin();
    for (Node& node : nodes) {
      if (node.next != Next::kOver) node.receive(*prediction++);
    }
  }

  /// Back-up: each value goes one move up. That move adds it, as its own mover sees it.
  void ascend() {
    size_t going_on = 0;
    for (const auto [node, below] : returns_) {
      const double value = back_up<double>(node->reward, node->next, below);
      node->parent->total[node->pit] += value;
      returns_[going_on] = {node->parent, value};
      going_on += size_t{node->parent->parent != nullptr};
    }
    returns_.resize(going_on);
  }

  SearchParts parts_;
  PredictionCache cache_{parts_.network};
  std::vector<Node> nodes_;  ///< The roots come first.
  std::vector<Walk> walks_;
  std::vector<Return> returns_;
  std::vector<Position> batch_;
  std::vector<Prediction> predictions_;
};

}  // namespace kalaha
