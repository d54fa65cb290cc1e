#include "agents/exact/endgame_table.h"

#include <algorithm>

#include "agents/exact/table_cache.h"
#include "support/stop.h"
#include "support/system/machine.h"

namespace kalaha {
namespace {

constexpr size_t kTileEdge = 256;

/// A level with fewer positions than this is built faster than a file is written.
constexpr size_t kSmallestCachedLevel = 20'000;

size_t checked_size(const Rules& rules, int stones) {
  const double bytes = count_positions(rules.pits(), stones);
  if (bytes > static_cast<double>(available_memory())) {
    throw InputError("an endgame table for {} stones takes {}B, and this machine has {}", stones,
                     abbreviate(bytes), format_size(available_memory()));
  }
  return PositionIndex(rules.pits()).count_below(stones + 1);
}

std::span<const Side> tile_edge(const std::vector<Side>& sides, size_t tile) {
  const size_t first = std::min(tile * kTileEdge, sides.size());
  return std::span(sides).subspan(first, std::min(kTileEdge, sides.size() - first));
}

class StopFlag : public Supervisor {
 public:
  explicit StopFlag(const std::atomic<bool>& flag) : flag_(flag) {}
  bool wants_stop() override { return flag_; }

 private:
  const std::atomic<bool>& flag_;
};

}  // namespace

EndgameTable::EndgameTable(const Rules& rules, int stones, ThreadPool& pool,
                           const TableSource& source)
    : rules_(rules), index_(rules.pits()), stones_(stones), shares_(checked_size(rules, stones)) {
  complete(pool, source);
}

EndgameTable::EndgameTable(const Rules& rules, int stones, const Path& cache_folder)
    : rules_(rules), index_(rules.pits()), stones_(stones), shares_(checked_size(rules, stones)) {
  const TableCache cache(rules, cache_folder, ignore_notice);
  ThreadPool alone(1);
  for (int in_play = 1; in_play <= stones; ready_ = in_play++) {
    if (level(in_play).size() < kSmallestCachedLevel) {
      build_level(in_play, alone);
    } else if (!cache.load(in_play, level(in_play))) {
      break;
    }
  }
  if (ready_ == stones) return;
  builder_ = std::thread([this, cache_folder] {
    StopFlag flag(is_ending_);
    const SupervisorScope supervised(&flag);
    try {
      ThreadPool pool(1);
      complete(pool, {cache_folder});
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): play goes on with less.
    }
  });
}

EndgameTable::~EndgameTable() {
  is_ending_ = true;
  if (builder_.joinable()) builder_.join();
}

void EndgameTable::complete(ThreadPool& pool, const TableSource& source) {
  TableCache cache(rules_, source.cache, source.warn);
  for (int in_play = ready_ + 1; in_play <= stones_; ready_ = in_play++) {
    const auto report = [&](const char* work) {
      source.progress(fmt::format("{} the endgame table: {} of {} stones, {:.0f}% done", work,
                                  in_play, stones_,
                                  100.0 * double(index_.count_below(in_play)) / double(bytes())));
    };
    const auto build = [&] {
      report("building");
      build_level(in_play, pool);
    };
    if (level(in_play).size() < kSmallestCachedLevel) {
      build();
    } else {
      report("loading");
      cache.load_or_build(in_play, level(in_play), build);
    }
  }
}

std::span<char> EndgameTable::level(int stones) {
  const uint64_t first = index_.count_below(stones);
  return {reinterpret_cast<char*>(&shares_[first]), index_.count_below(stones + 1) - first};
}

// A move that stores a stone leads to an earlier level. Any other move only shifts the mover's
// stones toward the store, which lowers that side's rank and leaves the other side alone. So in the
// grid of all sides with `few` stones by all sides with the rest, a cell depends only on earlier
// cells of its row and column, and tiles on one anti-diagonal can be filled at the same time.
void EndgameTable::build_level(int stones, ThreadPool& pool) {
  std::vector<std::vector<Side>> sides;
  for (int count = 0; count <= stones; ++count) sides.push_back(index_.sides(count));

  for (size_t diagonal = 0;; ++diagonal) {
    std::vector<std::pair<std::span<const Side>, std::span<const Side>>> tiles;
    for (int few = 0; 2 * few <= stones; ++few) {
      // With equal halves the grid mirrors itself, and a tile fills its mirror image too.
      const size_t last_row = 2 * few == stones ? diagonal / 2 : diagonal;
      for (size_t row = 0; row <= last_row; ++row) {
        const auto first = tile_edge(sides[few], row);
        if (first.empty()) break;
        const auto second = tile_edge(sides[stones - few], diagonal - row);
        if (!second.empty()) tiles.emplace_back(first, second);
      }
    }
    if (tiles.empty()) return;
    pool.run(static_cast<int>(tiles.size()), [&](int tile, int /*worker*/) {
      throw_if_stopped();
      build_tile(tiles[tile].first, tiles[tile].second);
    });
  }
}

[[gnu::always_inline]] inline void EndgameTable::settle(Position position) {
  int best = -kMaxStones;
  if (position.is_over()) {
    best = collect_leftovers(rules_, position).store_lead();
  } else {
    for (const int pit : legal_moves(position)) {
      const Outcome outcome = play(rules_, position, pit);
      best = std::max(best, back_up(outcome, lead(outcome.after)));
    }
  }
  shares_[index_.of(position)] = static_cast<uint8_t>((best + position.stones_in_play()) / 2);
}

void EndgameTable::build_tile(std::span<const Side> first, std::span<const Side> second) {
  for (const Side a : first) {
    // Two passes, because the processor predicts the branches of a fixed mover's side.
    for (const Side b : second) settle({a, b});
    for (const Side b : second) settle({b, a});
  }
}

int EndgameTable::best_move(Position position) const {
  const int best = lead(position);
  for (const int pit : legal_moves(position)) {
    const Outcome outcome = play(rules_, position, pit);
    if (back_up(outcome, lead(outcome.after)) == best) return pit;
  }
  return kNoMove;
}

}  // namespace kalaha
