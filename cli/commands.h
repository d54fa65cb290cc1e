// The commands, one file each. A command declares its options, parses, calls the library and
// prints.
#pragma once

#include <optional>

#include "agents/solver.h"
#include "cli/arguments.h"
#include "env/game_choice.h"
#include "training/learner.h"

namespace kalaha {

/// The options that every command takes, and what follows from them.
class Invocation {
 public:
  Invocation(Arguments& command_arguments, MakeLearner learner_factory);

  Arguments& arguments;
  MakeLearner make_learner;  ///< Null in the program that has no LibTorch.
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

/// The whole program.
int dispatch(int argc, char** argv, MakeLearner make_learner);

}  // namespace kalaha
