#include "agents/search/alpha_beta.h"

#include <algorithm>

#include "agents/search/position_memory.h"
#include "agents/search/shortcuts.h"
#include "support/stop.h"
#include "support/thread_pool.h"

namespace kalaha {
namespace {

/// Values are whole numbers of these parts of a stone.
constexpr int kStone = 16;
constexpr int kInfinity = 20'000;
/// The depth that a move uses up, and one that earns another, and the depth of a proven bound.
constexpr int kMove = 4;
constexpr int kExtraMove = 2;
constexpr int kProvenDepth = 255;
constexpr float kDepthPerLogit = 3;
/// Any move is searched once the depth is this great, so that in the end everything is proven.
constexpr float kLargestReduction = 100;
// In sixteenths of a stone: how wrong the network's value may be, how much more for each unit of
// depth, and how far the root's first window reaches.
constexpr int kDoubt = 16;
constexpr int kDoubtPerDepth = 3;
constexpr int kFirstReach = 4;
/// From this depth, a thread leaves for last the moves that another is searching.
constexpr int kSharedDepth = 2 * kMove;

/// Room for the positions of several moves, from 2 MB to 128 MB.
size_t slots_for(double seconds) {
  return std::bit_ceil(static_cast<size_t>(std::clamp(seconds * 2e7, 0x1p16, 0x1p22)));
}

/// The best move so far, and then the others in the network's order.
struct MoveOrder {
  MoveOrder(Moves moves, int best, const std::array<uint8_t, kMaxPits>& reductions) {
    for (const int pit : moves) {
      int place = count++;
      const auto rank = [&](int move) { return move == best ? -1 : reductions[move]; };
      for (; place > 0 && rank(pits[place - 1]) > rank(pit); --place) pits[place] = pits[place - 1];
      pits[place] = pit;
    }
  }
  const int* begin() const { return pits.data(); }
  const int* end() const { return pits.data() + count; }

  PerPit<int> pits = {};
  int count = 0;
};

/// A move, played.
struct Child {
  Position key;
  int gain;  ///< If the value is exact, it is all in here, and `next` is kOver.
  Next next;
  int pit;
};

/// What the threads of one search share.
struct Common {
  std::shared_ptr<const Network> network;
  std::shared_ptr<const EndgameTable> table;
  PositionMemory memory;
  std::unique_ptr<BusyPositions> busy;  ///< Null for one thread.
  std::atomic<bool> is_done = false;
};

/// One thread's search of one root. Each goes through the same passes, and they meet in the memory.
class Deepening {
 public:
  Deepening(Common& common, const Root& root)
      : common_(common),
        rules_(common.network->rules()),
        kind_(common.network->value_kind()),
        ignores_stores_(common.network->ignores_stores()),
        root_(root) {}

  /// When the time is up, the result holds all that the unfinished pass had settled.
  void run(Deadline deadline) {
    result_.move = int{know(root_.position).best_move};
    search_root(kMove);
    within(deadline, [&] {
      may_stop_ = true;
      for (int depth = 2 * kMove; depth < kProvenDepth && guesses_ > 0; depth += kMove)
        search_root(depth);
    });
    common_.is_done = true;
  }

  SearchResult result() const;
  const std::vector<int>& line() const { return line_; }
  /// How far it came: passes, and then the root's moves within one.
  std::pair<int, int> progress() const { return progress_; }

 private:
  Position key_of(Position position) const {
    return ignores_stores_ ? position.without_stores() : position;
  }
  void search_root(int depth);
  Child child_of(Position position, int pit) const;
  int value_of_move(const Child& child, int depth, int alpha, int beta);
  int value_of_position(Position position, int depth, int alpha, int beta);
  int best_of_moves(Position position, Knowledge& known, int depth, int alpha, int beta);
  Knowledge know(Position position);
  void predict(std::span<const Child> children);
  Knowledge remember(Position key, const Prediction& prediction);
  std::vector<int> line_from(Position position, int move) const;

  Common& common_;
  Rules rules_;
  ValueKind kind_;
  bool ignores_stores_;
  Root root_;
  SearchResult result_ = {};
  std::vector<int> line_;
  std::pair<int, int> progress_ = {};
  bool may_stop_ = false;
  uint64_t nodes_ = 0;
  uint64_t guesses_ = 0;  ///< Times that a value was not exact. A pass that has none is a proof.
};

SearchResult Deepening::result() const {
  SearchResult result = result_;
  result.best_move = result.move;
  result.value = result.q[result.move];
  float sum = 0;
  for (const int pit : legal_moves(root_.position)) {
    // After a pass that was cut short, a move's shallower value can be above the best one's.
    result.q[pit] = std::min(result.q[pit], result.value);
    sum += result.policy[pit] = std::exp(2 * (result.q[pit] - result.value));
    result.visits[pit] = 1;
  }
  for (float& probability : result.policy) probability /= sum;
  return result;
}

void Deepening::search_root(int depth) {
  const Position root = root_.position;
  // A narrow window round the last pass's value prunes the most. It widens until the value fits.
  const auto value_near = [&](int pit, int guess) {
    for (int reach = kFirstReach;; reach *= 2) {
      const int value = value_of_move(child_of(root, pit), depth, guess - reach, guess + reach);
      if (std::abs(value - guess) < reach) return value;
      guess = value;
    }
  };
  guesses_ = 0;
  int best = -kInfinity;
  for (int done = 0;
       const int pit : MoveOrder(legal_moves(root), result_.move, know(root).reductions)) {
    int value = static_cast<int>(result_.q[pit] * kStone);
    const bool must_know = root_.every_move || best == -kInfinity;
    if (!must_know) value = value_of_move(child_of(root, pit), depth, best, best + 1);
    if (must_know || value > best) value = value_near(pit, value);
    result_.q[pit] = static_cast<float>(value) / kStone;
    if (value > best) result_.move = pit;
    // Now, since the other moves' searches will overwrite some of its entries.
    if (value > best && root_.every_move) line_ = line_from(root, pit);
    best = std::max(best, value);
    progress_ = {depth, ++done};
  }
  if (guesses_ == 0) progress_.first = kProvenDepth;
}

Child Deepening::child_of(Position position, int pit) const {
  const Outcome outcome = play_until_a_choice(rules_, position, pit);
  if (const EndgameTable* table = common_.table.get(); is_exact(table, outcome))
    return {{}, kStone * int(exact_value(kind_, table, position, outcome)), Next::kOver, pit};
  const Position key = key_of(outcome.after);
  common_.memory.prefetch(key);
  return {key, kStone * int(reward(kind_, outcome.gain, outcome.next, 0)), outcome.next, pit};
}

/// The window is turned round only when the mover changes.
int Deepening::value_of_move(const Child& child, int depth, int alpha, int beta) {
  const int gain = child.gain;
  if (child.next == Next::kOver) return gain;
  return back_up(gain, child.next,
                 child.next == Next::kAgain
                     ? value_of_position(child.key, depth - kExtraMove, alpha - gain, beta - gain)
                     : value_of_position(child.key, depth - kMove, gain - beta, gain - alpha));
}

/// Outside the window, the result is a bound.
int Deepening::value_of_position(Position position, int depth, int alpha, int beta) {
  if (++nodes_ % 32 == 0) {
    throw_if_stopped();
    if (may_stop_ && common_.is_done) throw Interrupted(Interrupted::kTime);
  }
  Knowledge known = know(position);
  const bool low_holds = known.low_depth >= depth;
  const bool high_holds = known.high_depth >= depth;
  const auto found = [&](int value, bool proven) {
    guesses_ += uint64_t{!proven};
    return value;
  };
  if (low_holds && known.low >= beta) return found(known.low, known.low_depth == kProvenDepth);
  if (high_holds && known.high <= alpha) return found(known.high, known.high_depth == kProvenDepth);
  if (low_holds && high_holds && known.low == known.high)
    return found(known.low, std::min(known.low_depth, known.high_depth) == kProvenDepth);
  const int estimate = std::max<int>(known.low, std::min(known.predicted, known.high));
  if (depth <= 0) return found(estimate, false);
  const int doubt = kDoubt + kDoubtPerDepth * depth;
  if (estimate - doubt >= beta) return found(estimate - doubt, false);
  if (estimate + doubt <= alpha) return found(estimate + doubt, false);

  std::optional<BusyPositions::Visit> visit;
  if (common_.busy && depth >= kSharedDepth - kMove) visit.emplace(*common_.busy, position);
  const uint64_t guesses_before = guesses_;
  // The further the estimate is from the window, the less depth it takes to confirm it.
  const int spared = std::max({0, estimate - beta, alpha - estimate}) / kStone;
  int value = best_of_moves(position, known, depth - spared, alpha, beta);
  if (spared > 0 && (estimate > alpha ? value < beta : value > alpha)) {
    guesses_ = guesses_before;
    value = best_of_moves(position, known, depth, alpha, beta);
  }
  const auto reached = static_cast<uint8_t>(guesses_ == guesses_before ? kProvenDepth : depth);
  if (value > alpha || known.low > value) {
    known.low = static_cast<int16_t>(value > alpha ? value : -kInfinity);
    known.low_depth = reached;
  }
  if (value < beta || known.high < value) {
    known.high = static_cast<int16_t>(value < beta ? value : kInfinity);
    known.high_depth = reached;
  }
  common_.memory.store(position, known);
  return value;
}

/// Principal variation search: each move after the first need only be shown to be no better.
int Deepening::best_of_moves(Position position, Knowledge& known, int depth, int alpha, int beta) {
  PerPit<Child> children;
  int count = 0;
  for (const int pit : MoveOrder(legal_moves(position), known.best_move, known.reductions)) {
    if (count > 0 && known.reductions[pit] > depth) break;
    children[count++] = child_of(position, pit);
  }
  // Where the first move is likely to be enough, the others wait to be predicted.
  const int first_of_batch = known.predicted >= beta ? 1 : 0;
  int unseen = common_.busy && depth >= kSharedDepth ? count : 0;
  int best = -kInfinity;
  for (int i = 0; i < count; ++i) {
    const std::span rest(&children[i], count - i);
    if (i == first_of_batch && rest.size() > 1) predict(rest);
    for (; i > 0 && i < unseen && common_.busy->contains(rest[0].key); --unseen)
      std::ranges::rotate(rest, rest.begin() + 1);
    const Child& child = rest[0];
    int value = kInfinity;
    if (i > 0) value = value_of_move(child, depth - known.reductions[child.pit], alpha, alpha + 1);
    if (value > alpha) value = value_of_move(child, depth, alpha, beta);
    if (value > alpha) known.best_move = static_cast<int8_t>(child.pit);
    best = std::max(best, value);
    alpha = std::max(alpha, value);
    if (best >= beta) return best;
  }
  guesses_ += uint64_t{count < legal_moves(position).size()};
  return best;
}

Knowledge Deepening::know(Position position) {
  const Position key = key_of(position);
  if (const std::optional<Knowledge> known = common_.memory.find(key)) return *known;
  Prediction prediction;
  common_.network->evaluate({&key, 1}, {&prediction, 1});
  return remember(key, prediction);
}

/// In one batch, which reads the weights from memory once for all of them.
void Deepening::predict(std::span<const Child> children) {
  PerPit<Position> keys;
  size_t count = 0;
  for (const Child& child : children) {
    keys[count] = child.key;
    count += size_t{child.next != Next::kOver && !common_.memory.find(child.key)};
  }
  if (count == 0) return;
  PerPit<Prediction> predictions;
  common_.network->evaluate({keys.data(), count}, {predictions.data(), count});
  for (size_t i = 0; i < count; ++i) remember(keys[i], predictions[i]);
}

Knowledge Deepening::remember(Position key, const Prediction& prediction) {
  const int limit = kStone * static_cast<int>(value_limit(kind_, key));
  int best = *legal_moves(key);
  for (const int pit : legal_moves(key)) {
    if (prediction.logits[pit] > prediction.logits[best]) best = pit;
  }
  Knowledge known = {{},
                     int8_t(best),
                     int16_t(std::clamp(int(prediction.value * kStone), -limit, limit)),
                     int16_t(-limit),
                     int16_t(limit),
                     kProvenDepth,
                     kProvenDepth};
  for (const int pit : legal_moves(key)) {
    const float gap = prediction.logits[best] - prediction.logits[pit];
    known.reductions[pit] = static_cast<uint8_t>(std::min(kDepthPerLogit * gap, kLargestReduction));
  }
  common_.memory.store(key, known);
  return known;
}

/// Follows the best moves for as long as the positions are remembered.
std::vector<int> Deepening::line_from(Position position, int move) const {
  std::vector<int> pits;
  while (true) {
    position = extend_line(rules_, position, move, pits);
    const auto known = common_.memory.find(key_of(position));
    if (position.is_over() || !known) return pits;
    move = int{known->best_move};
  }
}

class AlphaBeta final : public Search {
 public:
  AlphaBeta(const SearchParts& parts, double seconds, int threads)
      : common_{parts.network, parts.table, PositionMemory(slots_for(seconds * threads)),
                threads > 1 ? std::make_unique<BusyPositions>() : nullptr},
        seconds_(seconds),
        threads_(threads) {}

  /// The threads live only during a search, so an idle agent holds none, and survives a fork.
  void search(std::span<const Root> roots, std::span<SearchResult> results) override {
    ThreadPool pool(threads_);
    lines_.clear();
    for (size_t i = 0; i < roots.size(); ++i) {
      const Deadline deadline(seconds_);
      std::vector<Deepening> team(threads_, {common_, roots[i]});
      common_.is_done = false;
      pool.run(threads_, [&](int member, int /*worker*/) { team[member].run(deadline); });
      const Deepening& furthest = *std::ranges::max_element(team, {}, &Deepening::progress);
      results[i] = furthest.result();
      lines_.push_back(furthest.line());
    }
  }

  std::vector<int> line(int root, int move) const override {
    return lines_[root].empty() || lines_[root][0] != move ? std::vector{move} : lines_[root];
  }

 private:
  Common common_;
  double seconds_;
  int threads_;
  std::vector<std::vector<int>> lines_;
};

}  // namespace

std::unique_ptr<Search> make_alpha_beta(const SearchParts& parts, double seconds, int threads) {
  return std::make_unique<AlphaBeta>(parts, seconds, threads);
}

}  // namespace kalaha
