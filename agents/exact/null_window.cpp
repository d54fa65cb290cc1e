#include "agents/exact/null_window.h"

#include "agents/exact/guide/move_orderer.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// Subtrees this close to the endgame table, or forecast to cost less than this, are too small to
/// be worth keeping threads apart.
constexpr int kSharedAboveTable = 5;
constexpr float kSharedCost = 5;
/// Up to about 55 nodes, a quick search ends sooner than a guided one.
constexpr float kQuickCost = 4;
constexpr uint64_t kNodesBetweenPauses = 1024;
constexpr uint64_t kPausesBetweenPolls = 64;
constexpr uint64_t kNodesWorthKeeping = 16'384;

/// Half the scrambling of `Position::hash`, which shows on small boards.
uint64_t mark_of(const OpenMove& move) {
  return scramble(quick_hash(move.claim.position.without_stores()));
}

}  // namespace

NullWindowSearch::NullWindowSearch(const EndgameTable& table, BoundsTable& known, Context context)
    : table_(table), known_(known), context_(std::move(context)) {}

std::optional<int> NullWindowSearch::test(Claim claim) {
  Node root = {};
  root.claim = claim;
  root.stones = claim.position.stones_in_play();
  root.key = known_.key(claim.position, root.stones);
  if (context_.orderer != nullptr)
    root.cost = std::max(kQuickCost, context_.orderer->cost_of(claim));
  try {
    return search(root);
  } catch (const TeamMateFinished&) {
    return std::nullopt;
  }
}

[[gnu::always_inline]] inline std::atomic<uint64_t>* NullWindowSearch::busy_mark(
    const Node& node) const {
  if (context_.team == nullptr) return nullptr;
  const bool is_large = context_.orderer != nullptr
                            ? node.cost > kSharedCost
                            : node.stones > table_.stones() + kSharedAboveTable;
  return is_large ? &context_.team->busy[mark_of(node) >> (64 - SearchTeam::kBits)] : nullptr;
}

[[gnu::always_inline]] inline int NullWindowSearch::search_marked(const Node& node) {
  std::atomic<uint64_t>* mark = busy_mark(node);
  if (mark != nullptr) mark->store(mark_of(node), std::memory_order_relaxed);
  const int bound = search(node);
  if (mark != nullptr) mark->store(0, std::memory_order_relaxed);
  return bound;
}

[[gnu::always_inline]] inline Bounds NullWindowSearch::search_moves(const Node& node, int hint) {
  const int target = node.claim.target;
  Choices moves(table_, known_, node.claim);
  if (context_.orderer == nullptr) {
    if (hint != kNoMove) moves.put_first(hint);
  } else if (!moves.holds()) {
    context_.orderer->rank(moves.open(), node.cost);
  }
  std::array<const Node*, kMaxPits> put_off;
  size_t put_off_count = 0;
  for (bool is_first = true; const Node* child = moves.next(); is_first = false) {
    // The first move usually decides the node, so every thread helps with that one.
    const std::atomic<uint64_t>* mark = is_first ? nullptr : busy_mark(*child);
    if (mark != nullptr) {
      if (mark->load(std::memory_order_relaxed) == mark_of(*child)) {
        put_off[put_off_count++] = child;
        continue;
      }
      if (const Bounds by_now = known_.find(node.key, node.stones); by_now.low >= target)
        return by_now;
    }
    moves.settle(*child, search_marked(*child));
  }
  for (size_t i = 0; i < put_off_count && !moves.holds(); ++i)
    moves.settle(*put_off[i], search_marked(*put_off[i]));
  return proven_by(moves.best(), target, node.stones, moves.best_pit());
}

int NullWindowSearch::search(const Node& node) {
  const int target = node.claim.target;
  const Bounds known = known_.find(node.key, node.stones);
  if (known.low >= target) return known.low;
  if (known.high < target) return known.high;

  if (nodes_ / kNodesBetweenPauses > pauses_) poll();
  const uint64_t nodes_before = nodes_;
  std::optional<int> quick;
  if (context_.orderer != nullptr && node.cost < kQuickCost)
    quick = context_.orderer->quick_search().test(node.claim, nodes_);
  nodes_ += uint64_t{!quick};
  const Bounds proven =
      quick ? proven_by(*quick, target, node.stones) : search_moves(node, known.move);

  const uint64_t work = nodes_ - nodes_before;
  known_.store(node.key, node.stones, proven, work);
  if (work >= kNodesWorthKeeping && context_.keep) {
    context_.keep({node.claim.position.without_stores(), int16_t(proven.low), int16_t(proven.high),
                   int16_t(proven.move), int16_t(std::bit_width(work))});
  }
  return proven.low >= target ? proven.low : proven.high;
}

void NullWindowSearch::poll() {
  if (context_.team != nullptr && context_.team->done.load(std::memory_order_relaxed))
    throw TeamMateFinished();
  throw_if_stopped();
  if (++pauses_ % kPausesBetweenPolls == 0 && context_.poll) context_.poll(take_nodes());
}

}  // namespace kalaha
