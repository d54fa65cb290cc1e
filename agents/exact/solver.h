// The exact solver: MTD(f) over null-window searches, an endgame table and a transposition table.
// A guide may order its moves, which changes the time and never a value.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "agents/agent.h"
#include "agents/exact/bounds_table.h"
#include "agents/exact/endgame_table.h"

namespace kalaha {

class Guide;
class Network;

constexpr uint64_t kDefaultMemoryBudget = uint64_t{1536} << 20;
/// That, or half of the machine's memory if it is less.
uint64_t default_memory_budget();
/// Reads a size. Throws InputError if the machine does not have so much.
uint64_t parse_memory_budget(std::string_view text);

/// Exact final margins for the player to move.
struct Solution {
  int value = 0;
  int move = kNoMove;  ///< Of the best moves, the one nearest the store.
  std::array<std::optional<int>, kMaxPits> move_values{};
};

Analysis analysis_of(const Solution& solution);

/// How far a solve has come.
struct SolveProgress {
  int pit;  ///< The move that the bounds are for, or kNoMove for the position itself.
  int low;  ///< Bounds on the final margin.
  int high;
  uint64_t nodes;
  bool is_rehearsing = false;
};

struct SolveOptions {
  bool best_only = false;      ///< Skip the values of the other moves.
  ThreadPool* pool = nullptr;  ///< Threads to search with; null for the caller's alone.
  /// Called often, on the caller's thread. It may throw to end the solve.
  std::function<void(const SolveProgress&)> watch = nullptr;
  /// Gets each result that took long, on any thread.
  std::function<void(const Fact&)> keep = nullptr;
};

/// Such as "pit 3 is between -4 and +12", or for kNoMove "the value is +8".
std::string describe_bounds(int pit, int low, int high);
/// That, with the nodes.
std::string to_string(const SolveProgress& progress);

/// Any number of threads may solve positions with one solver at the same time.
class Solver {
 public:
  /// `memory` is the budget for both tables and the guide together. `hardest` is the most stones in
  /// play that will be asked about; a small game does not take the whole budget. `guide` may be
  /// null, and `threads` is how many will use it.
  Solver(std::shared_ptr<const EndgameTable> table, uint64_t memory, int hardest,
         std::shared_ptr<const Network> guide = nullptr, int threads = 1);
  ~Solver();

  const Rules& rules() const { return table_->rules(); }
  const EndgameTable& table() const { return *table_; }
  uint64_t nodes() const { return nodes_; }
  /// Null if there is none.
  Guide* guide() { return guide_.get(); }

  Solution solve(Position position, const SolveOptions& options = {});
  /// The mover's result (1, 0 or -1) after `pit`, which is much less work than the margin.
  int result_after(Position position, int pit, const SolveOptions& options = {});
  /// Bounds on the final margin that show whether the mover can reach `margin`, and if so, a move
  /// that does. Which move may depend on the guide and the threads. The game must not be over.
  Bounds prove(Position position, int margin, const SolveOptions& options = {});

  /// With these a new solver takes up the work of an earlier one for the same rules.
  void believe(const Fact& fact);
  void count_nodes(uint64_t nodes) { nodes_ = inherited_ = nodes; }

 private:
  class Question;
  using Count = std::atomic<uint64_t>;
  using Report = std::function<void(bool is_rehearsing)>;

  int test(Claim claim, const SolveOptions& options, const Report& report);
  std::optional<int> attempt(Claim claim, Count& effort, const SolveOptions& options,
                             const Report& report);
  int first_guess(Position position);

  std::shared_ptr<const EndgameTable> table_;
  BoundsTable known_;
  std::unique_ptr<Guide> guide_;
  Count nodes_{0};
  uint64_t inherited_ = 0;  ///< Those of them that an earlier solver searched.
};

/// The table size at which building it and searching `stones_in_play` above it cost about the same,
/// held to half of `memory`.
int suitable_table_stones(const Rules& rules, int stones_in_play, uint64_t memory);

/// Gives the network that orders moves under these rules, or null for none.
using GuideSource = std::function<std::shared_ptr<const Network>(const Rules&)>;

/// What exact play may use.
struct SolverResources {
  ThreadPool* pool = nullptr;  ///< Builds the table.
  uint64_t memory = kDefaultMemoryBudget;
  std::optional<int> table_stones;  ///< Chosen to suit the work if left out.
  TableSource source;
  GuideSource guide = nullptr;  ///< If left out, the small shipped model where that pays.
};

class OverMemoryBudget : public InputError {
 public:
  using InputError::InputError;
};

/// These throw OverMemoryBudget if the table does not fit.
void check_table_fits(const Rules& rules, int stones, uint64_t memory);
std::shared_ptr<const EndgameTable> make_table(const Rules& rules, int stones,
                                               const SolverResources& resources);
/// A solver for positions with up to `hardest` stones in play.
std::shared_ptr<Solver> make_solver(const Rules& rules, int hardest,
                                    const SolverResources& resources);

/// Without captures, and without relays that go round the board, the stones leave it slowly.
bool has_long_lines(const Rules& rules);

/// For work that has no limit in time, and so might never end.
void warn_if_out_of_reach(const Rules& rules, int stones_in_play, const Notify& warn);

}  // namespace kalaha
