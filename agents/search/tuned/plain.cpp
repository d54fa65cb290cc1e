// The tuned search, plainly: one tree, one recursive simulation at a time. Each departure from
// gumbel.h is an `if`, whose other branch is the paper's rule.
#include <deque>

#include "agents/search/gumbel.h"
#include "agents/search/shortcuts.h"
#include "agents/search/tuned/pit_vector.h"
#include "agents/search/tuned/tuned.h"

namespace kalaha {
namespace {

class PlainTuned final : public Search {
 public:
  explicit PlainTuned(const SearchParts& parts)
      : network_(parts.network), table_(parts.table), settings_(parts.settings) {}

  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    places_.clear();
    roots_.clear();
    for (size_t i = 0; i < roots.size(); ++i) results[i] = search_one(roots[i]);
  }

  std::vector<int> line(int root, int move) const override {
    std::vector<int> pits;
    for (const Place* place = roots_[root];;) {
      if (has(Departure::kForced)) {
        extend_line(network_->rules(), place->position, move, pits);
      } else {
        pits.push_back(move);
      }
      place = place->children[move];
      if (place == nullptr || place->visits.sum() == 0) return pits;
      move = argmax(place->q + (1 - place->visits.min(1.0F)) * kIllegal);
    }
  }

  SearchTree tree(int root) const override {
    SearchTree tree = {{}, has(Departure::kForced)};
    copy_into(tree, *roots_[root]);
    return tree;
  }

 private:
  /// A node. Values are for the player to move here.
  struct Place {
    Position position;
    Moves unproven;    ///< The moves whose value is not yet exact.
    float predicted;   ///< The network's value.
    int favourite;     ///< The network's move.
    PitVector logits;  ///< The largest is 0.
    PitVector q = PitVector::Zero();
    PitVector visits = PitVector::Zero();
    PerPit<Place*> children = {};

    Moves moves() const { return legal_moves(position); }
    bool is_proven() const { return unproven.size() == 0; }
  };

  bool has(Departure departure) const { return (settings_.without >> int(departure) & 1) == 0; }

  SearchResult search_one(const Root& asked) {
    Place& root = *roots_.emplace_back(new_place(asked.position));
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

  Place* new_place(Position position) {
    Prediction prediction;
    network_->evaluate({&position, 1}, {&prediction, 1});
    const float limit = value_limit(network_->value_kind(), position);
    const PitVector logits = logits_of(prediction, legal_moves(position));
    return &places_.emplace_back(Place{position, legal_moves(position),
                                       std::clamp(prediction.value, -limit, limit), argmax(logits),
                                       logits - logits.maxCoeff()});
  }

  /// One simulation, from this move down.
  void visit(Place& place, int pit) {
    place.visits[pit] += 1;
    const Outcome outcome = has(Departure::kForced)
                                ? play_until_a_choice(network_->rules(), place.position, pit)
                                : play(network_->rules(), place.position, pit);
    const ValueKind kind = network_->value_kind();
    const bool exact = is_exact(table_.get(), outcome);
    Place*& child = place.children[pit];
    if (exact) {
      place.q[pit] = exact_value(kind, table_.get(), place.position, outcome);
    } else {
      if (child == nullptr) {
        child = new_place(outcome.after);
      } else if (!child->is_proven()) {
        visit(*child, select_below_root(*child));
      }
      place.q[pit] =
          back_up(reward(kind, outcome.gain, outcome.next, 0), outcome.next, value_of(*child));
    }
    if (has(Departure::kProofs) && (exact || child->is_proven())) {
      place.unproven = place.unproven.without(pit);
    }
  }

  float value_of(const Place& place) const {
    const float visits = place.visits.sum();
    if (visits == 0) return place.predicted;
    if (place.is_proven()) return completed(place).maxCoeff();
    if (settings_.backs_up_mean || !has(Departure::kBest)) {
      return (place.predicted + sum_of(place.q * place.visits)) / (1 + visits);
    }
    const PitVector q = completed(place);
    const float best = (place.visits > 0).select(q, q - kUnvisitedDiscount).maxCoeff();
    return (kOwnVisits * place.predicted + visits * best) / (kOwnVisits + visits);
  }

  /// Completed q.
  PitVector completed(const Place& place) const {
    PitVector unvisited = place.predicted + kStonesPerLogit * place.logits;
    if (!has(Departure::kGuess)) unvisited.setConstant(float(mixed_value(as_published(place))));
    return (place.visits > 0).select(place.q, unvisited) + only(place.moves());
  }

  /// logits + σ(completed q), where `steepening` is the share that our σ has grown by.
  PitVector improved(const Place& place, float prior_weight, float steepening) const {
    const PitVector logits = (has(Departure::kGuess) ? prior_weight : 1) * place.logits;
    const PitVector q = completed(place);
    if (has(Departure::kSlope)) {
      return logits + float(settings_.logits_per_stone) * (1 + steepening) * q;
    }
    const Node node = as_published(place);
    const Scores all_q = (node.logits > -HUGE_VAL).select(q.cast<double>(), mixed_value(node));
    return logits + sigma(rescaled(all_q, network_->rules().pits()), node, settings_).cast<float>();
  }

  int select_at_root(const Place& root, const PitVector& gumbel, float visits) const {
    const PitVector scores =
        gumbel + improved(root, kPriorInChoice, visits * (1 / kVisitsToDoubleSlope));
    return argmax((root.visits == visits).select(scores, kIllegal));
  }

  int select_below_root(const Place& place) const {
    if (place.visits.sum() == 0) return place.favourite;
    const PitVector logits = improved(place, kPriorInChoice, 0);
    if (has(Departure::kFlat)) {
      return argmax(kInteriorSharpness * logits - rough_log(1 + place.visits) +
                    only(place.unproven));
    }
    const Scores behind = shortfall(as_published(place), softmax(Scores(logits.cast<double>())));
    return argmax(behind.cast<float>() + only(place.unproven));
  }

  static int copy_into(SearchTree& tree, const Place& place) {
    const int index = static_cast<int>(tree.nodes.size());
    tree.nodes.push_back({place.position, place.predicted});
    for (const int pit : place.moves()) {
      const int child = place.children[pit] != nullptr ? copy_into(tree, *place.children[pit]) : 0;
      const bool exact = !place.unproven.contains(pit) || (place.visits[pit] > 0 && child == 0);
      tree.nodes[index].branches[pit] = {softmax(place.logits)[pit], int(place.visits[pit]),
                                         place.q[pit], exact, child};
    }
    return index;
  }

  /// For the paper's formulas.
  static Node as_published(const Place& place) {
    Node node = {.position = place.position, .value = place.predicted};
    for (const int pit : place.moves()) {
      node.logits[pit] = place.logits[pit];
      node.visits[pit] = place.visits[pit];
      node.total[pit] = double{place.q[pit]} * place.visits[pit];
    }
    node.prior = softmax(node.logits);
    return node;
  }

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  SearchSettings settings_;
  std::deque<Place> places_;
  std::vector<Place*> roots_;
};

}  // namespace

std::unique_ptr<Search> make_plain_tuned(const SearchParts& parts) {
  return std::make_unique<PlainTuned>(parts);
}

}  // namespace kalaha
