// The tuned search, plainly: one tree, one recursive simulation at a time. Each departure from
// gumbel.h is an `if`, whose other branch is the paper's rule.
#include <deque>

#include "agents/search/gumbel.h"
#include "agents/search/shortcuts.h"
#include "agents/search/tuned/formulas.h"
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
    for (const PlainNode* node = roots_[root];; move = best_visited(node->stats, node->stats.q)) {
      if (has(Departure::kForced)) {
        extend_line(network_->rules(), node->position, move, pits);
      } else {
        pits.push_back(move);
      }
      node = node->children[move];
      if (node == nullptr || node->visits() == 0) return pits;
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
    MoveStats stats;
    OwnView own;
    Position position;
    Moves unproven;  ///< The moves whose value is not yet exact.
    PerPit<PlainNode*> children = {};

    float visits() const { return stats.visits.sum(); }
    bool is_proven() const { return unproven.size() == 0; }
  };

  bool has(Departure departure) const { return (settings_.without >> int(departure) & 1) == 0; }

  SearchResult search_one(const Root& asked) {
    PlainNode& root = *roots_.emplace_back(new_node(asked.position));
    const int simulations =
        has(Departure::kForced) ? budget_for(asked, settings_.simulations) : settings_.simulations;
    SearchResult result;
    if (has(Departure::kFlat)) {
      for (int i = 0; i < simulations && !root.is_proven(); ++i) {
        throw_if_stopped();
        visit(root, select(root, 1 / constants_.root_breadth));
      }
      result = chosen_moves(completed(root), root.is_proven(), asked, constants_);
    } else {
      result = {sequential_halving(root, gumbel_noise(asked), simulations),
                argmax(target_of(root))};
    }

    result.value = value_of(root);
    fill_moves(result, root.position, completed(root), target_of(root));
    return result;
  }

  /// Returns the move to play.
  int sequential_halving(PlainNode& root, const PitVector& noise, int simulations) {
    const auto best_with = [&](float visits) {
      const float sharpness = cooled(root.own.sharpness, root.visits(), constants_);
      return argmax((root.stats.visits == visits).select(noise + merit(root, sharpness), kIllegal));
    };
    const int considered = std::min(settings_.considered_moves, legal_moves(root.position).size());
    for (const int visits : halving_schedule(considered, simulations)) {
      throw_if_stopped();
      visit(root, best_with(float(visits)));
    }
    return root.is_proven() ? argmax(root.stats.q) : best_with(root.stats.visits.maxCoeff());
  }

  PlainNode* new_node(Position position) {
    Prediction prediction;
    cache_.evaluate({&position, 1}, {&prediction, 1});
    const float log_doubt =
        has(Departure::kDoubt) ? log_doubt_of(*network_, prediction, position, constants_) : 0;
    const OwnView own = own_view(prediction.value, log_doubt,
                                 value_limit(network_->value_kind(), position), constants_);
    const Moves moves = legal_moves(position);
    return &nodes_.emplace_back(
        PlainNode{first_stats(prediction, moves, own, constants_), own, position, moves});
  }

  /// One simulation, from this move down.
  void visit(PlainNode& node, int pit) {
    MoveStats& stats = node.stats;
    stats.visits[pit] += 1;
    const Outcome outcome = has(Departure::kForced)
                                ? play_until_a_choice(network_->rules(), node.position, pit)
                                : play(network_->rules(), node.position, pit);
    const ValueKind kind = network_->value_kind();
    const bool exact = is_exact(table_.get(), outcome);
    PlainNode*& child = node.children[pit];
    if (exact) {
      stats.q[pit] = exact_value(kind, table_.get(), node.position, outcome);
    } else {
      if (child == nullptr) {
        child = new_node(outcome.after);
      } else if (!child->is_proven()) {
        visit(*child, select(*child, 1));
      }
      stats.q[pit] =
          back_up(reward(kind, outcome.gain, outcome.next, 0), outcome.next, value_of(*child));
    }
    if (has(Departure::kDoubt)) stats.line_doubt[pit] = exact ? kLeastLogDoubt : line_doubt(*child);
    if (has(Departure::kProofs) && (exact || child->is_proven()))
      node.unproven = node.unproven.without(pit);
  }

  /// `focus` is the share of the node's sharpness that is used.
  int select(const PlainNode& node, float focus) const {
    if (node.visits() == 0) return argmax(node.stats.logits);
    const PitVector merits = merit(node, focus * node.own.sharpness);
    if (has(Departure::kFlat)) return most_urgent(merits, node.stats, node.unproven, constants_);
    const Scores behind = shortfall(as_published(node), softmax(Scores(merits.cast<double>())));
    return argmax(behind.cast<float>() + only(node.unproven));
  }

  float value_of(const PlainNode& node) const {
    if (node.visits() == 0) return node.own.value;
    if (node.is_proven()) return node.stats.q.maxCoeff();
    if (settings_.backs_up_mean || !has(Departure::kBest))
      return mean_value(node.own, node.stats, node.visits());
    const PitVector q = completed(node).q;
    float best = q[argmax(q)];
    if (has(Departure::kSoft))
      best = soft_maximum(q, best, cooled(node.own.sharpness, node.visits(), constants_));
    return blended_value(node.own, best, line_doubt(node), node.visits(), constants_);
  }

  float line_doubt(const PlainNode& node) const {
    return node.stats.line_doubt[argmax(completed(node).q)];
  }

  /// With a q for each move that has no visits, too.
  MoveStats completed(const PlainNode& node) const {
    MoveStats stats = node.stats;
    if (has(Departure::kGuess)) return stats;
    const auto mixed = float(mixed_value(as_published(node)));
    stats.q = (stats.visits > 0).select(stats.q, mixed) + only(legal_moves(node.position));
    return stats;
  }

  /// The paper's logits + σ(completed q). A guessed q has the logit in it already.
  PitVector merit(const PlainNode& node, float sharpness) const {
    PitVector merits = has(Departure::kSlope) ? sharpness * completed(node).q : sigma_of(node);
    if (!has(Departure::kGuess)) merits += node.stats.logits;
    return merits;
  }

  PitVector target_of(const PlainNode& node) const {
    if (node.visits() == 0) return node.stats.logits;
    const float prior_weight = has(Departure::kGuess) ? kPriorInTarget : 1;
    return prior_weight * node.stats.logits +
           (has(Departure::kSlope)
                ? target_slope(node.own, float(settings_.logits_per_stone)) * completed(node).q
                : sigma_of(node));
  }

  PitVector sigma_of(const PlainNode& node) const {
    const Node published = as_published(node);
    const Scores q = (published.logits > -HUGE_VAL)
                         .select(completed(node).q.cast<double>(), mixed_value(published));
    return sigma(rescaled(q, network_->rules().pits()), published, settings_).cast<float>() +
           only(legal_moves(node.position));
  }

  static int copy_into(SearchTree& tree, const PlainNode& node) {
    const int index = static_cast<int>(tree.nodes.size());
    tree.nodes.push_back({node.position, node.own.value});
    const MoveStats& stats = node.stats;
    for (const int pit : legal_moves(node.position)) {
      const int child = node.children[pit] != nullptr ? copy_into(tree, *node.children[pit]) : 0;
      const bool exact = !node.unproven.contains(pit) || (stats.visits[pit] > 0 && child == 0);
      tree.nodes[index].branches[pit] = {softmax(stats.logits)[pit], int(stats.visits[pit]),
                                         stats.q[pit], exact, child};
    }
    return index;
  }

  /// For the paper's formulas.
  static Node as_published(const PlainNode& node) {
    Node published(node.position);
    published.value = node.own.value;
    for (const int pit : legal_moves(node.position)) {
      published.logits[pit] = node.stats.logits[pit];
      published.visits[pit] = node.stats.visits[pit];
      published.total[pit] = double{node.stats.q[pit]} * node.stats.visits[pit];
    }
    published.prior = softmax(published.logits);
    return published;
  }

  std::shared_ptr<const Network> network_;
  PredictionCache cache_{network_};
  std::shared_ptr<const EndgameTable> table_;
  SearchSettings settings_;
  TunedConstants constants_ = settings_.constants;
  std::deque<PlainNode> nodes_;
  std::vector<PlainNode*> roots_;
};

}  // namespace

std::unique_ptr<Search> make_plain_tuned(const SearchParts& parts) {
  return std::make_unique<PlainTuned>(parts);
}

}  // namespace kalaha
