#include "agents/gumbel_search.h"

#include <utility>

#include "agents/search_tree.h"
#include "support/interrupt.h"

namespace kalaha {
namespace {

/// Recent predictions. The network is a pure function, so a hit changes nothing but the time.
class PredictionCache {
 public:
  struct Entry {
    Position key;
    Prediction prediction;
  };

  void reset(ValueKind kind) {
    seen_ = kind == ValueKind::kOutcome ? ~Side{0} : kPitBytes;
    for (Entry& entry : entries_) entry.key = {};
  }
  Position key(Position position) const {
    return {position.own & seen_, position.opponent & seen_};
  }
  Entry& slot(Position key) {
    return entries_[(key.own * 0x9e37'79b9'7f4a'7c15 + key.opponent * 0xc2b2'ae3d'27d4'eb4f) >>
                    (64 - kBits)];
  }

 private:
  static constexpr int kBits = 12;
  std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << kBits);
  Side seen_ = 0;
};

/// A new value for an edge, on its way to the root.
struct Update {
  Edge edge;
  float q;
  Edge frontier;
};

/// A list with room made beforehand, to which an item is added on a condition with no branch.
template <class T>
class WorkList {
 public:
  void make_room(size_t count) {
    items_.resize(std::max(items_.size(), count + 1));
    size_ = 0;
  }
  void add(const T& item, bool really = true) {
    items_[size_] = item;
    size_ += size_t{really};
  }
  /// Empties the list. Each item may add one while the result is gone through.
  std::span<T> take() { return {items_.data(), std::exchange(size_, 0)}; }
  bool empty() const { return size_ == 0; }

 private:
  std::vector<T> items_;
  size_t size_ = 0;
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

/// All trees share one array of nodes, in which the first are the roots. Each stage of a simulation
/// is a loop over the trees, which do not depend on each other, so the processor overlaps them.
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

  int64_t evaluations() const { return evaluations_; }

 private:
  struct Root {
    PitVector gumbel;
    const int* schedule;
  };

  /// All allocation is here, and only for a search that is larger than those before.
  void plant(std::span<const Position> roots, std::span<Random> noise,
             const SearchSettings& settings) {
    if (std::ssize(schedules_[1]) != settings.simulations) {
      for (int m = 1; m <= kMaxPits; ++m) schedules_[m] = halving_schedule(m, settings.simulations);
    }
    settings_ = settings;
    slope_ = static_cast<float>(settings.logits_per_stone);
    const size_t nodes = roots.size() * size_t(settings.simulations + 1);
    if (nodes > INT32_MAX / 8) throw RunError("a search of {} nodes is too large", nodes);
    nodes_.resize(std::max(nodes_.size(), nodes));
    roots_.resize(roots.size());
    known_.resize(roots.size());
    fresh_.resize(roots.size());
    selected_.make_room(roots.size());
    updates_.make_room(roots.size());
    unknown_.make_room(roots.size());
    asked_.make_room(roots.size());
    used_ = 0;
    for (size_t root = 0; root < roots.size(); ++root) {
      add_leaf(kNoParent, {roots[root], 0, 0, Next::kAgain});
      const Moves moves = legal_moves(roots[root]);
      roots_[root] = {PitVector::Zero(),
                      schedules_[std::min(moves.size(), settings.considered_moves)].data()};
      if (noise.empty()) continue;
      for (const int pit : moves) roots_[root].gumbel[pit] = noise[root].gumbel();
    }
    evaluate(0);
  }

  /// Selection: sequential halving picks the root's move, and the tree knows where that leads.
  void select(int index, int simulation) {
    const SearchNode& root = nodes_[index];
    const auto due = static_cast<float>(roots_[index].schedule[simulation]);
    const int pit = select_root(root, roots_[index].gumbel, slope_, due);
    selected_.add(root.frontier[pit], root.frontier[pit] != kProven);
    updates_.add({8 * index + pit, root.q[pit], kProven}, root.frontier[pit] == kProven);
  }

  /// Expansion: makes the node for an edge, unless its value is known exactly.
  void expand(Edge edge) {
    const Position before = nodes_[edge >> 3].position;
    const Outcome outcome = play_until_a_choice(network_->rules(), before, edge & 7);
    if (const auto exact = exact_value(network_->value_kind(), table_.get(), before, outcome)) {
      updates_.add({edge, *exact, kProven});
    } else {
      add_leaf(edge, outcome);
    }
  }

  void add_leaf(Edge parent, const Outcome& outcome) {
    SearchNode& node = nodes_[used_++];
    node.position = outcome.after;
    node.parent = parent;
    node.reward =
        static_cast<int16_t>(reward(network_->value_kind(), outcome.gain, outcome.next, 0));
    node.next = outcome.next;
    __builtin_prefetch(&cache_.slot(cache_.key(outcome.after)));
  }

  /// Evaluation: one batch for the new leaves of all trees that the cache does not know.
  void evaluate(int first_leaf) {
    for (int i = 0; i < used_ - first_leaf; ++i) {
      const Position key = cache_.key(nodes_[first_leaf + i].position);
      const PredictionCache::Entry& entry = cache_.slot(key);
      const bool missing = ((entry.key.own ^ key.own) | (entry.key.opponent ^ key.opponent)) != 0;
      known_[i] = entry.prediction;
      unknown_.add(i, missing);
      asked_.add(key, missing);
    }
    const std::span<const int> unknown = unknown_.take();
    const std::span<const Position> asked = asked_.take();
    network_->evaluate(asked, std::span(fresh_).first(asked.size()));
    evaluations_ += std::ssize(asked);
    for (size_t i = 0; i < asked.size(); ++i) {
      cache_.slot(asked[i]) = {asked[i], fresh_[i]};
      known_[unknown[i]] = fresh_[i];
    }
    for (int leaf = first_leaf; leaf < used_; ++leaf) receive(leaf, known_[leaf - first_leaf]);
  }

  void receive(int leaf, const Prediction& prediction) {
    SearchNode& node = nodes_[leaf];
    node.unproven = static_cast<uint8_t>(legal_moves(node.position).mask());
    const PitVector illegal = (1 - indicator(node.unproven)) * kIllegal;
    const auto outputs = std::bit_cast<std::array<float, 8>>(prediction);
    const PitVector logits = PitVector::Map(outputs.data()) + illegal;
    const float limit = network_->value_kind() == ValueKind::kMargin
                            ? static_cast<float>(node.position.stones_in_play())
                            : kWinWorth;
    node.logits = logits - logits.maxCoeff();
    node.predicted = std::min(std::max(prediction.value, -limit), limit);
    node.q = node.predicted + kStonesPerLogit * node.logits + illegal;
    node.visits.setZero();
    node.total_visits = 0;
    for (int pit = 0; pit < 8; ++pit) node.frontier[pit] = 8 * leaf + pit;
    report_to_parent(node, node.predicted, 8 * leaf + argmax(logits));
  }

  /// Back-up: gives an edge its new value, and passes the news on toward the root.
  void back_up_one_level(const Update& update) {
    SearchNode& node = nodes_[update.edge >> 3];
    const int pit = update.edge & 7;
    // Whole-vector updates: writing one lane would stall the vector reads that follow.
    const PitVector chosen = indicator(1U << pit);
    node.q = node.q * (1 - chosen) + update.q * chosen;
    node.visits += chosen;
    node.total_visits += 1;
    node.frontier[pit] = update.frontier;
    node.unproven &= ~(unsigned{update.frontier == kProven} << pit);
    if (node.parent == kNoParent) return;
    report_to_parent(node, value_of(node, settings_.back_up),
                     node.unproven == 0 ? kProven : node.frontier[select_interior(node, slope_)]);
  }

  void report_to_parent(const SearchNode& node, float value, Edge frontier) {
    updates_.add(
        {node.parent, back_up(static_cast<float>(node.reward), node.next, value), frontier},
        node.parent != kNoParent);
  }

  SearchResult conclude(int index) const {
    const SearchNode& root = nodes_[index];
    const PitVector improved =
        root.total_visits > 0 ? improved_logits(root, kPriorInTarget, slope_) : root.logits;
    const PitVector policy = softmax(improved);
    SearchResult result = {};
    result.move = root.unproven == 0
                      ? argmax(root.q)
                      : select_root(root, roots_[index].gumbel, slope_, root.visits.maxCoeff());
    result.best_move = argmax(improved);
    result.value = root.total_visits > 0 ? value_of(root, settings_.back_up) : root.predicted;
    for (const int pit : legal_moves(root.position)) {
      result.policy[pit] = policy[pit];
      result.q[pit] = root.q[pit];
      result.visits[pit] = static_cast<int>(root.visits[pit]);
    }
    return result;
  }

  std::shared_ptr<const Network> network_;
  std::shared_ptr<const EndgameTable> table_;
  PredictionCache cache_;
  SearchSettings settings_;
  float slope_ = 0;
  std::array<std::vector<int>, kMaxPits + 1> schedules_;
  std::vector<SearchNode> nodes_;
  int used_ = 0;
  int64_t evaluations_ = 0;
  std::vector<Root> roots_;
  WorkList<Edge> selected_;
  WorkList<Update> updates_;
  WorkList<int> unknown_;
  WorkList<Position> asked_;
  std::vector<Prediction> known_;
  std::vector<Prediction> fresh_;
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

int64_t GumbelSearch::evaluations() const { return forest_->evaluations(); }

size_t GumbelSearch::tree_bytes(int simulations) {
  return sizeof(SearchNode) * size_t(simulations + 1);
}

}  // namespace kalaha
