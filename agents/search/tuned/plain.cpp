// The tuned search, plainly: one tree, one recursive simulation at a time. Each departure from
// gumbel.h is an `if`, whose other branch is the paper's rule.
#include <deque>

#include "agents/search/gumbel.h"
#include "agents/search/shortcuts.h"
#include "agents/search/tuned/pit_vector.h"
#include "agents/search/tuned/tuned.h"
#include "models/inference/prediction_cache.h"

namespace kalaha {
namespace {

class PlainTuned final : public Search {
 public:
  explicit PlainTuned(const SearchParts& parts)
      : network_(parts.network), table_(parts.table), settings_(parts.settings) {}

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    nodes_.clear();
    roots_.clear();
    for (size_t i = 0; i < roots.size(); ++i) results[i] = search_one(roots[i]);
  }

  std::vector<int> line(int root, int move) const override {
    std::vector<int> pits;
    for (const PlainNode* node = roots_[root];;) {
      if (has(Departure::kForced)) {
        extend_line(network_->rules(), node->position, move, pits);
      } else {
        pits.push_back(move);
      }
      node = node->children[move];
      if (node == nullptr || node->visits.sum() == 0) return pits;
      move = argmax(node->q + (1 - node->visits.min(1.0F)) * kIllegal);
    }
  }

  SearchTree tree(int root) const override {
    SearchTree tree = {{}, has(Departure::kForced)};
    copy_into(tree, *roots_[root]);
    return tree;
  }

 private:
  /// Values are for the player to move here.
  struct PlainNode {
    Position position;
    Moves unproven;    ///< The moves whose value is not yet exact.
    float predicted;   ///< The network's value.
    int favourite;     ///< The network's move.
    PitVector logits;  ///< The largest is 0.
    PitVector q = PitVector::Zero();
    PitVector visits = PitVector::Zero();
    PerPit<PlainNode*> children = {};

    Moves moves() const { return legal_moves(position); }
    bool is_proven() const { return unproven.size() == 0; }
  };

  bool has(Departure departure) const { return (settings_.without >> int(departure) & 1) == 0; }

  SearchResult search_one(const Root& asked) {
    PlainNode& root = *roots_.emplace_back(new_node(asked.position));
    PitVector gumbel = PitVector::Zero();
    for (const int pit : root.moves()) gumbel[pit] = asked.random ? asked.random->gumbel() : 0;
    const int considered = std::min(settings_.considered_moves, root.moves().size());
    for (const int visits : halving_schedule(considered, settings_.simulations)) {
      throw_if_stopped();
      visit(root, select_at_root(root, gumbel, float(visits)));
    }

    const PitVector q = completed(root);
    const PitVector target =
        settings_.simulations > 0 ? improved(root, kPriorInTarget, 0) : root.logits;
    SearchResult result = {
        root.is_proven() ? argmax(q) : select_at_root(root, gumbel, root.visits.maxCoeff()),
        argmax(target), value_of(root)};
    for (const int pit : root.moves()) {
      result.policy[pit] = softmax(target)[pit];
      result.q[pit] = q[pit];
      result.visits[pit] = int(root.visits[pit]);
    }
    return result;
  }

  PlainNode* new_node(Position position) {
    Prediction prediction;
    cache_.evaluate({&position, 1}, {&prediction, 1});
    const float limit = value_limit(network_->value_kind(), position);
    const PitVector logits = logits_of(prediction, legal_moves(position));
    return &nodes_.emplace_back(PlainNode{position, legal_moves(position),
                                          std::clamp(prediction.value, -limit, limit),
                                          argmax(logits), logits - logits.maxCoeff()});
  }

  /// One simulation, from this move down.
  void visit(PlainNode& node, int pit) {
    node.visits[pit] += 1;
    const Outcome outcome = has(Departure::kForced)
                                ? play_until_a_choice(network_->rules(), node.position, pit)
                                : play(network_->rules(), node.position, pit);
    const ValueKind kind = network_->value_kind();
    const bool exact = is_exact(table_.get(), outcome);
    PlainNode*& child = node.children[pit];
    if (exact) {
      node.q[pit] = exact_value(kind, table_.get(), node.position, outcome);
    } else {
      if (child == nullptr) {
        child = new_node(outcome.after);
      } else if (!child->is_proven()) {
        visit(*child, select_below_root(*child));
      }
      node.q[pit] =
          back_up(reward(kind, outcome.gain, outcome.next, 0), outcome.next, value_of(*child));
    }
    if (has(Departure::kProofs) && (exact || child->is_proven())) {
      node.unproven = node.unproven.without(pit);
    }
  }

  float value_of(const PlainNode& node) const {
    const float visits = node.visits.sum();
    if (visits == 0) return node.predicted;
    if (node.is_proven()) return completed(node).maxCoeff();
    if (settings_.backs_up_mean || !has(Departure::kBest)) {
      return (node.predicted + sum_of(node.q * node.visits)) / (1 + visits);
    }
    const PitVector q = completed(node);
    const float best = (node.visits > 0).select(q, q - kUnvisitedDiscount).maxCoeff();
    return (kOwnVisits * node.predicted + visits * best) / (kOwnVisits + visits);
  }

  /// Each move's q, with a guess for those that have no visits.
  PitVector completed(const PlainNode& node) const {
    PitVector unvisited = node.predicted + kStonesPerLogit * node.logits;
    if (!has(Departure::kGuess)) unvisited.setConstant(float(mixed_value(as_published(node))));
    return (node.visits > 0).select(node.q, unvisited) + only(node.moves());
  }

  /// logits + σ(completed q), where `steepening` is the share that our σ has grown by.
  PitVector improved(const PlainNode& node, float prior_weight, float steepening) const {
    const PitVector logits = (has(Departure::kGuess) ? prior_weight : 1) * node.logits;
    const PitVector q = completed(node);
    if (has(Departure::kSlope)) {
      return logits + float(settings_.logits_per_stone) * (1 + steepening) * q;
    }
    const Node published = as_published(node);
    const Scores all_q =
        (published.logits > -HUGE_VAL).select(q.cast<double>(), mixed_value(published));
    return logits +
           sigma(rescaled(all_q, network_->rules().pits()), published, settings_).cast<float>();
  }

  int select_at_root(const PlainNode& root, const PitVector& gumbel, float visits) const {
    const PitVector scores =
        gumbel + improved(root, kPriorInChoice, visits * (1 / kVisitsToDoubleSlope));
    return argmax((root.visits == visits).select(scores, kIllegal));
  }

  int select_below_root(const PlainNode& node) const {
    if (node.visits.sum() == 0) return node.favourite;
    const PitVector logits = improved(node, kPriorInChoice, 0);
    if (has(Departure::kFlat)) {
      return argmax(kInteriorSharpness * logits - rough_log(1 + node.visits) + only(node.unproven));
    }
    const Scores behind = shortfall(as_published(node), softmax(Scores(logits.cast<double>())));
    return argmax(behind.cast<float>() + only(node.unproven));
  }

  static int copy_into(SearchTree& tree, const PlainNode& node) {
    const int index = static_cast<int>(tree.nodes.size());
    tree.nodes.push_back({node.position, node.predicted});
    for (const int pit : node.moves()) {
      const int child = node.children[pit] != nullptr ? copy_into(tree, *node.children[pit]) : 0;
      const bool exact = !node.unproven.contains(pit) || (node.visits[pit] > 0 && child == 0);
      tree.nodes[index].branches[pit] = {softmax(node.logits)[pit], int(node.visits[pit]),
                                         node.q[pit], exact, child};
    }
    return index;
  }

  /// For the paper's formulas.
  static Node as_published(const PlainNode& node) {
    Node published = {.position = node.position, .value = node.predicted};
    for (const int pit : node.moves()) {
      published.logits[pit] = node.logits[pit];
      published.visits[pit] = node.visits[pit];
      published.total[pit] = double{node.q[pit]} * node.visits[pit];
    }
    published.prior = softmax(published.logits);
    return published;
  }

  std::shared_ptr<const Network> network_;
  PredictionCache cache_{network_};
  std::shared_ptr<const EndgameTable> table_;
  SearchSettings settings_;
  std::deque<PlainNode> nodes_;
  std::vector<PlainNode*> roots_;
};

}  // namespace

std::unique_ptr<Search> make_plain_tuned(const SearchParts& parts) {
  return std::make_unique<PlainTuned>(parts);
}

}  // namespace kalaha
