// The commands, one file each. A command declares its options, parses, calls the library and
// prints.
#pragma once

#include <optional>

#include "agents/solver.h"
#include "cli/arguments.h"
#include "env/game_choice.h"
#include "training/learner.h"

namespace kalaha {

/// What only `kalaha-train` has. Both are null in `kalaha`.
struct Backends {
  MakeLearner make_learner = nullptr;
  Cluster& (*join_cluster)() = nullptr;
};

/// The options that every command takes, and what follows from them.
class Invocation {
 public:
  Invocation(Arguments& command_arguments, Backends linked);

  Arguments& arguments;
  Backends backends;
  GameOptions game_options;
  std::optional<int64_t> seed_option;
  std::optional<int> threads_option;
  bool json = false;
  uint64_t memory = kDefaultMemoryBudget;
  std::optional<int> table_stones;

  /// For the commands that may build a table or solve.
  void add_memory_option();
  void add_table_option();

  uint64_t seed() const { return static_cast<uint64_t>(seed_option.value_or(1)); }
  /// `choose_game`, for the carriers of all `sources`.
  Game game(std::initializer_list<std::vector<GameCarrier>> sources = {}) const;
  ThreadPool& pool();
  SolverResources resources();
  /// The shared options that were given, as config assignments, followed by `settings`.
  std::vector<std::string> assignments(const std::vector<std::string>& settings = {}) const;

 private:
  std::optional<ThreadPool> pool_;
};

/// Thrown by a command that needs the learner, to have `kalaha-train` run it instead.
struct HandOver {};
bool trainer_is_installed();

/// Prints what went wrong, and returns the exit status for it. Call it in a catch block.
int report_failure();
/// The text of the config at `path`. Where there is no such file, that of a shipped config.
std::string read_config_file(const std::string& path);
std::string_view program_version();

// Each returns the exit status.
int run_train(Invocation& call);
int run_eval(Invocation& call);
int run_tournament(Invocation& call);
int run_export(Invocation& call);
int run_play(Invocation& call);
int run_analyze(Invocation& call);
int run_solve(Invocation& call);
int run_certify(Invocation& call);
int run_suite(Invocation& call);
int run_replay(Invocation& call);
int run_review(Invocation& call);
int run_report(Invocation& call);
int run_config(Invocation& call);
int run_perft(Invocation& call);
int run_bench(Invocation& call);
int run_completion(Invocation& call);

/// The whole program.
int dispatch(int argc, char** argv, Backends backends);

}  // namespace kalaha
