// Alpha-beta on the store difference: to a fixed depth, or deepening until the time is up.
#include <algorithm>
#include <vector>

#include "agents/baselines/baselines.h"
#include "support/stop.h"

namespace kalaha {
namespace {

constexpr int kInfinity = 1000;

struct Candidate {
  Outcome outcome;
  int pit;
  int priority;
};

/// The moves with the likeliest first: the hinted one, extra turns, large gains, nearest the store.
class OrderedMoves {
 public:
  OrderedMoves(const Rules& rules, Position position, int hint) {
    for (const int pit : legal_moves(position)) {
      const Outcome outcome = play(rules, position, pit);
      int priority = outcome.next == Next::kAgain ? kInfinity / 2 : outcome.gain;
      if (pit == hint) priority = kInfinity;
      int place = count_++;
      for (; place > 0 && items_[place - 1].priority < priority; --place)
        items_[place] = items_[place - 1];
      items_[place] = {outcome, pit, priority};
    }
  }
  const Candidate* begin() const { return items_.data(); }
  const Candidate* end() const { return items_.data() + count_; }

 private:
  std::array<Candidate, kMaxPits> items_;
  int count_ = 0;
};

class Minimax : public Agent {
 public:
  Minimax(const Rules& rules, Budget budget)
      : rules_(rules), budget_(budget), table_(budget.seconds > 0 ? kTableEntries : 0) {}

  void choose(std::span<Turn> turns) override {
    for (Turn& turn : turns) turn.move = think(turn.position, false).move;
  }

  /// The line is the move that it would make next with one sowing less to look at, and so on. With
  /// a time, most of that is in the table, and what is not gets a tenth of the time again.
  Analysis analyze(Position position, Random& /*random*/) override {
    Analysis analysis = think(position, true);
    analysis.line = {analysis.move};
    within(Deadline(budget_.seconds / 10), [&] {
      for (int depth = depth_reached_ - 1; depth > 0; --depth) {
        position = play(rules_, position, analysis.line.back()).after;
        if (position.is_over()) break;
        analysis.line.push_back(search_root(position, depth, kNoMove, false).move);
      }
    });
    return analysis;
  }

  Analysis think(Position position, bool every_move) {
    const Deadline deadline(budget_.seconds);
    depth_reached_ = budget_.seconds == 0 ? budget_.work : 1;
    Analysis deepest = search_root(position, depth_reached_, kNoMove, every_move);
    if (budget_.seconds == 0 || (!every_move && legal_moves(position).size() == 1)) return deepest;
    within(deadline, [&] {
      for (; depth_reached_ < kMaxMinimaxDepth; ++depth_reached_) {
        deepest = search_root(position, depth_reached_ + 1, deepest.move, every_move);
      }
    });
    return deepest;
  }

 private:
  static constexpr size_t kTableEntries = size_t{1} << 18;

  struct Entry {
    Position pits;
    int16_t low = -kInfinity;
    int16_t high = kInfinity;
    int8_t depth = 0;
    int8_t move = kNoMove;
  };

  Analysis search_root(Position position, int depth, int hint, bool every_move) {
    Analysis analysis;
    int best = -kInfinity;
    for (const Candidate& move : OrderedMoves(rules_, position, hint)) {
      const int value = value_of(move.outcome, depth, every_move ? -kInfinity : best, kInfinity);
      if (every_move) analysis.move_values[move.pit] = position.store_lead() + value;
      if (value > best) analysis.move = move.pit;
      best = std::max(best, value);
    }
    analysis.value = position.store_lead() + best;
    return analysis;
  }

  /// The window is turned round only when the mover changes.
  int value_of(const Outcome& outcome, int depth, int alpha, int beta) {
    if (depth == 1 || outcome.next == Next::kOver) return outcome.gain;
    const int gain = outcome.gain;
    return back_up(outcome, outcome.next == Next::kAgain
                                ? search(outcome.after, depth - 1, alpha - gain, beta - gain)
                                : search(outcome.after, depth - 1, gain - beta, gain - alpha));
  }

  /// The mover's gain over the next `depth` sowings; outside the window, a bound on it.
  int search(Position position, int depth, int alpha, int beta) {
    if (++nodes_ % 256 == 0) throw_if_stopped();
    const Position pits = position.without_stores();
    Entry* entry = table_.empty() || depth < 3 ? nullptr : &table_[pits.hash() % kTableEntries];
    int best_move = kNoMove;
    if (entry != nullptr && entry->pits == pits) {
      if (entry->depth >= depth && (entry->low >= beta || entry->low == entry->high))
        return entry->low;
      if (entry->depth >= depth && entry->high <= alpha) return entry->high;
      best_move = int{entry->move};
    }
    int best = -kInfinity;
    for (const Candidate& move : OrderedMoves(rules_, position, best_move)) {
      const int value = value_of(move.outcome, depth, std::max(alpha, best), beta);
      if (value > std::max(alpha, best)) best_move = move.pit;
      best = std::max(best, value);
      if (best >= beta) break;
    }
    if (entry != nullptr) {
      *entry = {pits, int16_t(best > alpha ? best : -kInfinity),
                int16_t(best < beta ? best : kInfinity), int8_t(depth), int8_t(best_move)};
    }
    return best;
  }

  Rules rules_;
  Budget budget_;
  /// Empty at a fixed depth, where it would make moves depend on the past.
  std::vector<Entry> table_;
  int depth_reached_ = 0;
  uint64_t nodes_ = 0;
};

}  // namespace

std::unique_ptr<Agent> make_minimax(const Rules& rules, Budget budget) {
  return std::make_unique<Minimax>(rules, budget);
}

Analysis minimax_values(const Rules& rules, Position position, int depth) {
  return Minimax(rules, {depth}).think(position, true);
}

}  // namespace kalaha
