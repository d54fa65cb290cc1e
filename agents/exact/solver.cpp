#include "agents/exact/solver.h"

#include <algorithm>
#include <cmath>

#include "agents/exact/guide/guide.h"
#include "agents/exact/null_window.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// In smaller games the plain order is as fast as a guide. This is 38 stones on six pits.
constexpr double kGuidedFrom = 1e11;
/// On six pits, 48 stones take seconds, and 60 take minutes for the table alone.
constexpr double kSolvedInSeconds = 2e12;
/// A rehearsal pays for one long proof far sooner than for many short ones, or in a small game.
constexpr uint64_t kDiscount = 8;

/// The nodes that count towards a rehearsal for this claim.
uint64_t weighed(uint64_t effort, const Rules& rules, Claim claim) {
  const double positions = count_positions(rules.pits(), claim.position.stones_in_play());
  return positions > kSolvedInSeconds ? effort : effort / kDiscount;
}

uint64_t guide_bytes(const EndgameTable& table, uint64_t memory) {
  constexpr uint64_t kMost = uint64_t{512} << 20;
  return std::min(kMost, (memory - std::min(memory, table.bytes())) / 4);
}

uint64_t transposition_bytes(const EndgameTable& table, uint64_t memory, int hardest,
                             bool is_guided) {
  constexpr double kLeast = 1 << 16;
  const uint64_t taken = table.bytes() + (is_guided ? guide_bytes(table, memory) : 0);
  const double spare = static_cast<double>(memory) - static_cast<double>(taken);
  // A table larger than the search can fill only costs page faults and cache misses.
  const double positions = count_positions(table.rules().pits(), hardest);
  const double small = std::min(8 * positions, 32.0 * (1 << 20));
  // A guided search keeps only its larger subtrees here.
  const double useful = std::max(small, std::pow(positions, 0.9) / (is_guided ? 4000 : 250));
  return static_cast<uint64_t>(std::max(kLeast, std::min(spare, useful)));
}

std::shared_ptr<const Network> guide_for(const Rules& rules, int hardest,
                                         const SolverResources& resources) {
  if (resources.guide) return resources.guide(rules);
  if (count_positions(rules.pits(), hardest) < kGuidedFrom) return nullptr;
  const Model* model = shipped_model(rules, ModelSize::kSmall);
  return model != nullptr ? integer_network(*model) : nullptr;
}

}  // namespace

/// The value of one position, or of one move in it, narrowed down test by test.
class Solver::Question {
 public:
  /// `outcome` leads from `before`, which was asked about, to the position that is searched.
  Question(Solver& solver, const SolveOptions& options, Position before, int pit,
           const Outcome& outcome)
      : solver_(solver), options_(options), outcome_(outcome), pit_(pit) {
    outcome_.gain += before.store_lead();
    const int left = outcome.after.stones_in_play();
    low_ = outcome_.gain - left;
    high_ = outcome_.gain + left;
    if (solver.table().covers(outcome.after)) {
      low_ = high_ = back_up(outcome_, solver.table().lead(outcome.after));
    }
  }

  void assume_at_most(int margin) { high_ = std::min(high_, margin); }

  bool is_at_least(int margin) {
    if (low_ >= margin || high_ < margin) return low_ >= margin;
    const Claim claim = claim_after(outcome_, next_possible(margin, low_));
    const int bound =
        back_up(outcome_,
                solver_.test(claim, options_, [&](bool is_rehearsing) { report(is_rehearsing); }));
    (bound >= margin ? low_ : high_) = bound;
    report(false);
    return bound >= margin;
  }

  Bounds bounds() const { return {low_, high_}; }

  /// MTD(f): each test moves one bound, and the next one starts from it.
  int value(int guess) {
    while (low_ < high_) guess = is_at_least(std::clamp(guess, low_ + 1, high_)) ? low_ : high_;
    return low_;
  }

 private:
  void report(bool is_rehearsing) const {
    if (options_.watch) options_.watch({pit_, low_, high_, solver_.nodes_, is_rehearsing});
  }

  Solver& solver_;
  const SolveOptions& options_;
  Outcome outcome_;  ///< Its gain includes the stores, so backing up gives a final margin.
  int pit_;
  int low_;
  int high_;
};

Solver::Solver(std::shared_ptr<const EndgameTable> table, uint64_t memory, int hardest,
               std::shared_ptr<const Network> guide, int threads)
    : table_(std::move(table)),
      known_(table_->index(), transposition_bytes(*table_, memory, hardest, guide != nullptr)) {
  if (guide)
    guide_ =
        std::make_unique<Guide>(std::move(guide), *table_, guide_bytes(*table_, memory), threads);
}

Solver::~Solver() = default;

/// After a rehearsal the search starts afresh, and finds in the table all that it had finished.
int Solver::test(Claim claim, const SolveOptions& options, const Report& report) {
  Count effort = inherited_ + (nodes_ - inherited_) / kDiscount;
  while (true) {
    if (const std::optional<int> bound = attempt(claim, effort, options, report)) return *bound;
    ThreadPool alone(1);
    guide_->rehearse(weighed(effort, rules(), claim), claim,
                     options.pool != nullptr ? *options.pool : alone, [&] { report(true); });
  }
}

/// Nothing if it is this caller's turn to rehearse first.
std::optional<int> Solver::attempt(Claim claim, Count& effort, const SolveOptions& options,
                                   const Report& report) {
  constexpr int kBitsBetweenNotes = 16;
  struct TimeToRehearse {};
  const auto takes_rehearsal = [&] {
    return guide_ && guide_->take_rehearsal(weighed(effort, rules(), claim));
  };
  if (takes_rehearsal()) return std::nullopt;
  const int threads = options.pool != nullptr ? options.pool->size() : 1;
  const auto team = threads > 1 ? std::make_unique<SearchTeam>() : nullptr;
  std::atomic<int> answer{0};
  const auto work = [&](int member, int /*worker*/) {
    const Guide::BorrowedOrderer orderer = guide_ ? guide_->lend_orderer() : nullptr;
    const auto count = [&](uint64_t nodes) {
      effort += nodes;
      const uint64_t before = nodes_.fetch_add(nodes);
      if (guide_ && (before ^ (before + nodes)) >> kBitsBetweenNotes != 0) guide_->note(claim);
    };
    const auto poll = [&](uint64_t nodes) {
      count(nodes);
      if (member > 0) return;
      report(false);
      if (takes_rehearsal()) throw TimeToRehearse();
    };
    NullWindowSearch search(*table_, known_, {team.get(), orderer.get(), poll, options.keep});
    const Finally finish([&] {
      if (team) team->done = true;
      count(search.take_nodes());
    });
    if (const std::optional<int> bound = search.test(claim)) answer = *bound;
  };
  try {
    team ? options.pool->run(threads, work) : work(0, 0);
  } catch (const TimeToRehearse&) {
    return std::nullopt;
  }
  return answer;
}

int Solver::first_guess(Position position) {
  const int lead = position.store_lead();
  if (!guide_ || position.is_over() || table_->covers(position)) return lead;
  return lead + int(std::floor(guide_->lend_orderer()->guess_lead(position).value_or(0)));
}

Bounds Solver::prove(Position position, int margin, const SolveOptions& options) {
  Question question(*this, options, position, kNoMove, {position, 0, 0, Next::kAgain});
  const bool holds = question.is_at_least(margin);
  Bounds bounds = question.bounds();
  if (!holds) return bounds;
  // The move that the search found is all but free to confirm, where another may take hours.
  const int stones = position.stones_in_play();
  const int found = known_.find(known_.key(position, stones), stones).move;
  const auto reaches = [&](int pit) {
    return Question(*this, options, position, pit, play(rules(), position, pit))
        .is_at_least(margin);
  };
  const Moves moves = legal_moves(position);
  bounds.move = moves.contains(found) && reaches(found) ? found : kNoMove;
  for (const int pit : moves) {
    if (bounds.move == kNoMove && pit != found && reaches(pit)) bounds.move = pit;
  }
  return bounds;
}

void Solver::believe(const Fact& fact) {
  const int stones = fact.position.stones_in_play();
  known_.store(known_.key(fact.position, stones), stones, {fact.low, fact.high, fact.move},
               (uint64_t{1} << fact.work) - 1);
}

Solution Solver::solve(Position position, const SolveOptions& options) {
  Solution solution;
  const Outcome stay = {position, 0, 0, Next::kAgain};
  solution.value = Question(*this, options, position, kNoMove, stay).value(first_guess(position));
  for (const int pit : legal_moves(position)) {
    Question move(*this, options, position, pit, play(rules(), position, pit));
    move.assume_at_most(solution.value);
    if (options.best_only && !move.is_at_least(solution.value)) continue;
    solution.move_values[pit] = move.value(solution.value);
    if (solution.move == kNoMove && solution.move_values[pit] == solution.value)
      solution.move = pit;
    if (options.best_only) break;
  }
  return solution;
}

int Solver::result_after(Position position, int pit, const SolveOptions& options) {
  Question move(*this, options, position, pit, play(rules(), position, pit));
  if (move.is_at_least(1)) return 1;
  return move.is_at_least(0) ? 0 : -1;
}

int suitable_table_stones(const Rules& rules, int stones_in_play, uint64_t memory) {
  const double balanced = std::pow(count_positions(rules.pits(), stones_in_play), 0.66);
  const double positions = std::min(std::max(balanced, 20'000.0), static_cast<double>(memory) / 2);
  return std::min(stones_in_play, stones_within(rules.pits(), positions));
}

uint64_t default_memory_budget() { return std::min(kDefaultMemoryBudget, available_memory() / 2); }

uint64_t parse_memory_budget(std::string_view text) {
  const uint64_t memory = parse_size(text);
  if (memory <= available_memory()) return memory;
  throw InputError("{} is more than the {} that this machine has", format_size(memory),
                   format_size(available_memory()));
}

void check_table_fits(const Rules& rules, int stones, uint64_t memory) {
  const double bytes = count_positions(rules.pits(), stones);
  if (bytes <= static_cast<double>(memory)) return;
  throw OverMemoryBudget(
      "an endgame table for {} stones takes {}B, over the memory budget of {}; use at most {} "
      "stones",
      stones, abbreviate(bytes), format_size(memory),
      stones_within(rules.pits(), static_cast<double>(memory)));
}

std::shared_ptr<const EndgameTable> make_table(const Rules& rules, int stones,
                                               const SolverResources& resources) {
  check_table_fits(rules, stones, resources.memory);
  return std::make_shared<EndgameTable>(rules, stones, *resources.pool, resources.source);
}

std::shared_ptr<Solver> make_solver(const Rules& rules, int hardest,
                                    const SolverResources& resources) {
  std::shared_ptr<const Network> guide = guide_for(rules, hardest, resources);
  const int stones =
      resources.table_stones.value_or(suitable_table_stones(rules, hardest, resources.memory));
  return std::make_shared<Solver>(make_table(rules, std::min(stones, hardest), resources),
                                  resources.memory, hardest, std::move(guide),
                                  resources.pool->size());
}

bool has_long_lines(const Rules& rules) {
  return rules.switches().capture == Capture::kNone && rules.switches().relay != Relay::kAny;
}

void warn_if_out_of_reach(const Rules& rules, int stones_in_play, const Notify& warn) {
  const double positions = has_long_lines(rules) ? 1e11 : kSolvedInSeconds;
  if (count_positions(rules.pits(), stones_in_play) <= positions) return;
  warn(fmt::format(
      "exact play with {} stones in play may be out of reach: it can take hours, or never end. On "
      "this board up to about {} take seconds",
      stones_in_play, stones_within(rules.pits(), positions)));
}

std::string describe_bounds(int pit, int low, int high) {
  const std::string subject = pit == kNoMove ? "the value" : fmt::format("pit {}", pit + 1);
  if (low == high) return fmt::format("{} is {:+}", subject, low);
  return fmt::format("{} is between {:+} and {:+}", subject, low, high);
}

std::string to_string(const SolveProgress& progress) {
  return fmt::format("{} ({} nodes)", describe_bounds(progress.pit, progress.low, progress.high),
                     abbreviate(double(progress.nodes)));
}

Analysis analysis_of(const Solution& solution) {
  Analysis analysis;
  analysis.move = solution.move;
  analysis.value = solution.value;
  std::copy(solution.move_values.begin(), solution.move_values.end(), analysis.move_values.begin());
  return analysis;
}

}  // namespace kalaha
