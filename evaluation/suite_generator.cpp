#include "evaluation/suite_generator.h"

#include <unordered_set>

#include "agents/baselines.h"
#include "support/interrupt.h"

namespace kalaha {
namespace {

/// Games in a row that give nothing new, after which a phase counts as used up.
constexpr int kPatience = 2000;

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
  Generator(const Game& game, uint64_t seed, Solver& solver, ThreadPool& pool,
            std::function<void(size_t)> report)
      : game_(game), seed_(seed), solver_(solver), pool_(pool), report_(std::move(report)) {}

  /// Adds positions from `phase` until the suite has `size`.
  void fill(Phase phase, size_t size) {
    for (int barren = 0; suite_.size() < size && barren < kPatience;) {
      // Never more games than positions wanted, so no solving is wasted on a surplus.
      std::vector<std::optional<SolvedPosition>> found(std::min<size_t>(size - suite_.size(), 256));
      pool_.run(static_cast<int>(found.size()), [&](int i, int worker) {
        throw_if_interrupted();
        if (worker == 0) report_(suite_.size());
        const auto position = sample_position(game_, phase, Random(seed_, {games_ + i}));
        if (position && !seen_.contains(*position) && moves_differ_in_result(solver_, *position)) {
          found[i] = solve_every_move(solver_, *position);
        }
      });
      games_ += found.size();
      for (const std::optional<SolvedPosition>& solved : found) {
        ++barren;
        if (!solved || !seen_.insert(solved->position).second) continue;
        suite_.push_back(*solved);
        barren = 0;
      }
    }
  }

  const Suite& suite() const { return suite_; }

 private:
  Game game_;
  uint64_t seed_;
  Solver& solver_;
  ThreadPool& pool_;
  std::function<void(size_t)> report_;
  uint64_t games_ = 0;
  std::unordered_set<Position, PositionHash> seen_;
  Suite suite_;
};

}  // namespace

Phase range_up_to(int most) { return {std::max(1, most * 2 / 7), most}; }

Phase suite_range(const Game& game, double positions) {
  return range_up_to(
      std::min(game.total_stones() * 7 / 8, stones_within(game.rules.pits(), positions)));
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
  Generator generator(game, seed, solver, pool, [&](size_t done) {
    progress(fmt::format("{} of {} positions solved", done, count));
  });
  const std::vector<Phase> phases = phases_of(range);
  for (size_t i = 0; i < phases.size(); ++i)
    generator.fill(phases[i], count * (i + 1) / phases.size());
  generator.fill(range, count);  // Makes up for a phase that ran dry.
  return generator.suite();
}

}  // namespace kalaha
