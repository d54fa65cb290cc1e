#include "agents/exact/null_window.h"

#include "agents/exact/guide/scout.h"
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

NullWindowSearch::NullWindowSearch(const EndgameTable& table, BoundsTable& known, Company company)
    : table_(table), known_(known), company_(std::move(company)) {}

std::optional<int> NullWindowSearch::test(Claim claim) {
  Node root = {};
  root.claim = claim;
  root.stones = claim.position.stones_in_play();
  root.key = known_.key(claim.position, root.stones);
  if (company_.scout != nullptr) root.cost = std::max(kQuickCost, company_.scout->cost_of(claim));
  try {
    return search(root);
  } catch (const TeamMateFinished&) {
    return std::nullopt;
  }
}

[[gnu::always_inline]] inline std::atomic<uint64_t>* NullWindowSearch::busy_mark(
    const Node& node) const {
  if (company_.team == nullptr) return nullptr;
  const bool is_large = company_.scout != nullptr
                            ? node.cost > kSharedCost
                            : node.stones > table_.stones() + kSharedAboveTable;
  return is_large ? &company_.team->busy[mark_of(node) >> (64 - SearchTeam::kBits)] : nullptr;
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
  if (company_.scout == nullptr) {
    if (hint != kNoMove) moves.put_first(hint);
  } else if (!moves.holds()) {
    company_.scout->rank(moves.open(), node.cost);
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

  if (nodes_ / kNodesBetweenPauses > pauses_) look_up_from_work();
  const uint64_t nodes_before = nodes_;
  std::optional<int> quick;
  if (company_.scout != nullptr && node.cost < kQuickCost)
    quick = company_.scout->quick_search().test(node.claim, nodes_);
  nodes_ += uint64_t{!quick};
  const Bounds proven =
      quick ? proven_by(*quick, target, node.stones) : search_moves(node, known.move);

  const uint64_t work = nodes_ - nodes_before;
  known_.store(node.key, node.stones, proven, work);
  if (work >= kNodesWorthKeeping && company_.keep) {
    company_.keep({node.claim.position.without_stores(), int16_t(proven.low), int16_t(proven.high),
                   int16_t(proven.move), int16_t(std::bit_width(work))});
  }
  return proven.low >= target ? proven.low : proven.high;
}

void NullWindowSearch::look_up_from_work() {
  if (company_.team != nullptr && company_.team->done.load(std::memory_order_relaxed))
    throw TeamMateFinished();
  throw_if_stopped();
  if (++pauses_ % kPausesBetweenPolls == 0 && company_.poll) company_.poll(take_nodes());
}

}  // namespace kalaha
