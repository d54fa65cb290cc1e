#include "agents/gumbel_search.h"

#include "agents/search_tree.h"
#include "support/interrupt.h"

namespace kalaha {
namespace {

/// Recent predictions. The network is a pure function, so a hit changes nothing but the time.
class PredictionCache {
 public:
  void reset(ValueKind kind) {
    needs_stores_ = kind == ValueKind::kOutcome;
    ++epoch_;
  }
  const Prediction* find(Position position) {
    const Entry& entry = slot(position);
    return entry.epoch == epoch_ && entry.key == key(position) ? &entry.prediction : nullptr;
  }
  void store(Position position, const Prediction& prediction) {
    slot(position) = {key(position), prediction, epoch_};
  }

 private:
  static constexpr size_t kEntries = 4096;
  struct Entry {
    Position key;
    Prediction prediction;
    uint64_t epoch;
  };

  Position key(Position position) const {
    return needs_stores_ ? position : position.without_stores();
  }
  Entry& slot(Position position) { return entries_[key(position).hash() % kEntries]; }

  std::vector<Entry> entries_ = std::vector<Entry>(kEntries);
  uint64_t epoch_ = 0;
  bool needs_stores_ = false;
};

}  // namespace

std::vector<int> halving_schedule(int moves, int simulations) {
  std::vector<int> schedule;
  const int phases = std::max(1, static_cast<int>(std::bit_width(unsigned(moves - 1))));
  for (int left = moves, visits = 0; std::ssize(schedule) < simulations;) {
    for (int i = std::max(1, simulations / (phases * left)); i > 0; --i) {
      schedule.insert(schedule.end(), left, visits++);
    }
    left = std::min(moves, std::max(2, left / 2));
  }
  schedule.resize(simulations);
  return schedule;
}

/// All trees share one array of nodes, in which the first are the roots.
class GumbelSearch::Forest {
 public:
  void use(std::shared_ptr<const Network> network, std::shared_ptr<const EndgameTable> table) {
    network_ = std::move(network);
    table_ = std::move(table);
    cache_.reset(network_->value_kind());
  }

  void search(std::span<const Position> roots, std::span<Random> noise,
              const SearchSettings& settings, std::span<SearchResult> results) {
    plant(roots, noise, settings);
    for (int simulation = 0; simulation < settings.simulations; ++simulation) {
      throw_if_interrupted();
      for (int root = 0; root < std::ssize(roots); ++root) descend(root, simulation);
      evaluate_waiting_leaves();
    }
    for (int root = 0; root < std::ssize(roots); ++root) results[root] = conclude(root);
  }

 private:
  void plant(std::span<const Position> roots, std::span<Random> noise,
             const SearchSettings& settings) {
    if (std::ssize(schedules_[1]) != settings.simulations) {
      for (int m = 1; m <= kMaxPits; ++m) schedules_[m] = halving_schedule(m, settings.simulations);
    }
    settings_ = settings;
    slope_ = static_cast<float>(settings.logits_per_stone);
    nodes_.resize(std::max(nodes_.size(), roots.size() * size_t(settings.simulations + 1)));
    used_ = 0;
    waiting_.clear();
    waiting_positions_.clear();
    gumbel_.assign(roots.size(), PitVector::Zero());
    for (size_t root = 0; root < roots.size(); ++root) {
      add_leaf(-1, 0, {roots[root], 0, 0, Next::kAgain});
      if (noise.empty()) continue;
      for (const int pit : legal_moves(roots[root])) gumbel_[root][pit] = noise[root].gumbel();
    }
    evaluate_waiting_leaves();
  }

  /// Selection: follows the tree down to an edge that has no node yet.
  void descend(int root, int simulation) {
    const int moves =
        std::min(legal_moves(nodes_[root].position).size(), settings_.considered_moves);
    const auto due = static_cast<float>(schedules_[moves][simulation]);
    int node = root;
    int pit = select_root(nodes_[root], gumbel_[root], slope_, due);
    while (nodes_[node].children[pit] > 0) {
      node = nodes_[node].children[pit];
      pit = select_interior(nodes_[node], slope_);
    }
    expand(node, pit);
  }

  /// Expansion: makes the node for an edge, unless its value is known exactly.
  void expand(int parent, int pit) {
    SearchNode& node = nodes_[parent];
    if (node.children[pit] == SearchNode::kExact) return back_up_from(parent, pit, node.q[pit]);
    const Outcome outcome = play(network_->rules(), node.position, pit);
    if (outcome.next == Next::kOver || (table_ && table_->covers(outcome.after))) {
      node.children[pit] = SearchNode::kExact;
      return back_up_from(parent, pit, exact_value(node.position, outcome));
    }
    node.children[pit] = used_;
    add_leaf(parent, pit, outcome);
  }

  float exact_value(Position before, const Outcome& outcome) const {
    const int lead =
        back_up(outcome, outcome.next == Next::kOver ? 0 : table_->lead(outcome.after));
    return reward(network_->value_kind(), lead, Next::kOver, before.store_lead() + lead);
  }

  void add_leaf(int parent, int pit, const Outcome& outcome) {
    const int leaf = used_++;
    SearchNode& node = nodes_[leaf];
    node.q.setZero();
    node.visits.setZero();
    node.children.fill(SearchNode::kUnvisited);
    node.parent = parent;
    node.position = outcome.after;
    node.total_visits = 0;
    node.reward = reward(network_->value_kind(), outcome.gain, outcome.next, 0);
    node.next = outcome.next;
    node.pit = static_cast<uint8_t>(pit);
    if (const Prediction* known = cache_.find(outcome.after)) return receive(leaf, *known);
    waiting_.push_back(leaf);
    waiting_positions_.push_back(outcome.after);
  }

  /// Evaluation: one batch for the new leaves of all trees.
  void evaluate_waiting_leaves() {
    predictions_.resize(waiting_.size());
    network_->evaluate(waiting_positions_, predictions_);
    for (size_t i = 0; i < waiting_.size(); ++i) {
      cache_.store(waiting_positions_[i], predictions_[i]);
      receive(waiting_[i], predictions_[i]);
    }
    waiting_.clear();
    waiting_positions_.clear();
  }

  void receive(int leaf, const Prediction& prediction) {
    SearchNode& node = nodes_[leaf];
    const unsigned legal = legal_moves(node.position).mask();
    const auto outputs = std::bit_cast<std::array<float, 8>>(prediction);
    for (int pit = 0; pit < 8; ++pit)
      node.logits[pit] = (legal & 1U << pit) != 0 ? outputs[pit] : kIllegal;
    const float limit = network_->value_kind() == ValueKind::kMargin
                            ? static_cast<float>(node.position.stones_in_play())
                            : kWinWorth;
    node.predicted = std::clamp(prediction.value, -limit, limit);
    if (node.parent >= 0) {
      back_up_from(node.parent, node.pit, back_up(node.reward, node.next, node.predicted));
    }
  }

  /// Back-up: gives an edge its new value, and carries the news to the root.
  void back_up_from(int index, int pit, float q) {
    while (true) {
      SearchNode& node = nodes_[index];
      // Whole-vector updates: writing one lane would stall the vector reads that follow.
      const PitVector chosen = PitVector::Map(&kOneHot[7 - pit]);
      node.q = node.q * (1 - chosen) + q * chosen;
      node.visits += chosen;
      node.total_visits += 1;
      if (node.parent < 0) return;
      q = back_up(node.reward, node.next, value_of(node, settings_.back_up));
      pit = node.pit;
      index = node.parent;
    }
  }

  SearchResult conclude(int index) const {
    const SearchNode& root = nodes_[index];
    const PitVector improved = improved_logits(root, slope_);
    const PitVector policy = softmax(improved);
    const PitVector q = completed_q(root);
    SearchResult result = {};
    result.move = select_root(root, gumbel_[index], slope_, root.visits.maxCoeff());
    result.best_move = argmax(improved);
    result.value = root.total_visits > 0 ? value_of(root, settings_.back_up) : root.predicted;
    for (const int pit : legal_moves(root.position)) {
      result.policy[pit] = policy[pit];
      result.q[pit] = q[pit];
      result.visits[pit] = static_cast<int>(root.visits[pit]);
    }
    return result;
  }

  static constexpr std::array<float, 15> kOneHot = {0, 0, 0, 0, 0, 0, 0, 1};

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  PredictionCache cache_;
  SearchSettings settings_;
  float slope_ = 0;
  std::array<std::vector<int>, kMaxPits + 1> schedules_;
  std::vector<SearchNode> nodes_;
  int used_ = 0;
  std::vector<PitVector> gumbel_;
  std::vector<int> waiting_;
  std::vector<Position> waiting_positions_;
  std::vector<Prediction> predictions_;
};

GumbelSearch::GumbelSearch() : forest_(std::make_unique<Forest>()) {}
GumbelSearch::~GumbelSearch() = default;

void GumbelSearch::use(std::shared_ptr<const Network> network,
                       std::shared_ptr<const EndgameTable> table) {
  forest_->use(std::move(network), std::move(table));
}

void GumbelSearch::search(std::span<const Position> roots, std::span<Random> noise,
                          const SearchSettings& settings, std::span<SearchResult> results) {
  forest_->search(roots, noise, settings, results);
}

size_t GumbelSearch::tree_bytes(int simulations) {
  return sizeof(SearchNode) * size_t(simulations + 1);
}

}  // namespace kalaha
