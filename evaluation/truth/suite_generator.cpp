#include "evaluation/truth/suite_generator.h"

#include <algorithm>
#include <unordered_set>

#include "agents/baselines/baselines.h"
#include "support/stop.h"

namespace kalaha {
namespace {

/// Games in a row that give nothing new, after which a phase counts as used up.
constexpr int kPatience = 2000;
/// A noisy minimax game takes about as long as this many solver nodes for each of its stones.
constexpr uint64_t kWorkPerStonePlayed = 25;

/// A position in `phase` with a choice of moves, from one game.
std::optional<Position> sample_position(const Game& game, Phase phase, Random random) {
  const auto player = make_fallible(make_minimax(game.rules, {2 + random.below(5)}), 0.15);
  std::optional<Position> chosen;
  int seen = 0;
  Position position = start_position(game);
  for (int ply = 0; !position.is_over() && position.stones_in_play() >= phase.fewest; ++ply) {
    const Moves moves = legal_moves(position);
    if (position.stones_in_play() <= phase.most && moves.size() > 1 && random.below(++seen) == 0) {
      chosen = position;
    }
    position =
        play(game.rules, position, ply < 2 ? moves.pick(random) : player->move_in(position, random))
            .after;
  }
  return chosen;
}

/// The results alone are much cheaper to prove than the margins.
bool moves_differ_in_result(Solver& solver, Position position) {
  std::optional<int> first;
  for (const int pit : legal_moves(position)) {
    const int result = solver.result_after(position, pit);
    if (first.value_or(result) != result) return true;
    first = result;
  }
  return false;
}

class Generator {
 public:
  Generator(const Game& game, uint64_t seed, Solver& solver, ThreadPool& pool, Notify progress)
      : game_(game), seed_(seed), solver_(solver), pool_(pool), progress_(std::move(progress)) {}

  /// `work_each` limits the work for each position wanted, in solver nodes; 0 for no limit.
  Suite run(Phase range, size_t count, uint64_t work_each) {
    count_ = count;
    work_each_ = work_each;
    const std::vector<Phase> phases = phases_of(range);
    const auto fill_all = [&] {
      for (size_t i = 0; i < phases.size(); ++i) fill(phases[i], count * (i + 1) / phases.size());
      fill(range, count);  // Makes up for a phase that ran dry.
    };
    return keeping(fill_all, [&] {
      add_found();
      return suite_;
    });
  }

 private:
  bool can_afford(size_t size) const {
    const uint64_t playing = games_ * kWorkPerStonePlayed * uint64_t(game_.total_stones());
    return work_each_ == 0 || solver_.nodes() + playing < work_each_ * size;
  }

  /// Adds positions from `phase` until the suite has `size`.
  void fill(Phase phase, size_t size) {
    const size_t batch = work_each_ > 0 ? 1 : 256;
    for (barren_ = 0; suite_.size() < size && barren_ < kPatience && can_afford(size);) {
      // Never more games than positions wanted, so no solving is wasted on a surplus.
      found_.resize(std::min(size - suite_.size(), batch));
      std::atomic<size_t> solved = suite_.size();
      pool_.run(static_cast<int>(found_.size()), [&](int i, int /*worker*/) {
        throw_if_stopped();
        progress_(fmt::format("{} of {} positions solved", solved.load(), count_));
        const auto position = sample_position(game_, phase, Random(seed_, {games_ + i}));
        if (position && !seen_.contains(*position) && moves_differ_in_result(solver_, *position)) {
          found_[i] = solve_every_move(solver_, *position);
          ++solved;
        }
      });
      games_ += found_.size();
      add_found();
    }
  }

  void add_found() {
    for (const std::optional<SolvedPosition>& solved : std::exchange(found_, {})) {
      ++barren_;
      if (!solved || !seen_.insert(solved->position).second) continue;
      suite_.push_back(*solved);
      barren_ = 0;
    }
  }

  Game game_;
  uint64_t seed_;
  Solver& solver_;
  ThreadPool& pool_;
  Notify progress_;
  size_t count_ = 0;
  uint64_t work_each_ = 0;
  uint64_t games_ = 0;
  std::unordered_set<Position, PositionHash> seen_;
  int barren_ = 0;
  std::vector<std::optional<SolvedPosition>> found_;  ///< By the games of the latest batch.
  Suite suite_;
};

}  // namespace

Phase range_up_to(int most) { return {std::max(1, most * 2 / 7), most}; }

Phase suite_range(const Game& game, double positions) {
  return range_up_to(
      std::min(game.total_stones() * 7 / 8, stones_within(game.rules.pits(), positions)));
}

double adjusted_for(const Rules& rules, double difficulty) {
  return has_long_lines(rules) ? difficulty / 20 : difficulty;
}

SolvedPosition solve_every_move(Solver& solver, Position position, const SolveOptions& options) {
  const Solution solution = solver.solve(position, options);
  SolvedPosition solved = {position};
  for (const int pit : legal_moves(position))
    solved.values[pit] = solution.move_values[pit].value_or(0);
  return solved;
}

Suite generate_suite(const Game& game, Phase range, int count, uint64_t seed, Solver& solver,
                     ThreadPool& pool, const Notify& progress) {
  return Generator(game, seed, solver, pool, progress).run(range, count, 0);
}

// Nodes are a repeatable measure of work only on one thread, so each part has a solver of its own.
Suite generate_quick_suite(const Game& game, int count, ThreadPool& pool) {
  constexpr int kParts = 6;
  constexpr double kDifficulty = 5.5e8;  // 22 stones on six pits a side.
  constexpr uint64_t kWorkEach = 36'000;
  constexpr uint64_t kMemory = uint64_t{4} << 20;
  const Phase range = suite_range(game, adjusted_for(game.rules, kDifficulty));
  const auto table = std::make_shared<EndgameTable>(
      game.rules, suitable_table_stones(game.rules, range.most, kMemory), pool, TableSource());
  std::vector<Suite> parts(kParts);
  pool.run(kParts, [&](int part, int /*worker*/) {
    ThreadPool alone(1);
    Solver solver(table, kMemory, range.most);
    parts[part] = Generator(game, part, solver, alone, ignore_notice)
                      .run(range, (count + part) / kParts, kWorkEach);
  });
  Suite suite;
  std::unordered_set<Position, PositionHash> seen;
  for (const Suite& part : parts) {
    std::copy_if(part.begin(), part.end(), std::back_inserter(suite),
                 [&](const SolvedPosition& solved) { return seen.insert(solved.position).second; });
  }
  return suite;
}

}  // namespace kalaha
