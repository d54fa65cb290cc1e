// One run of a command: its arguments, and the options that all commands share.
#pragma once

#include <optional>

#include "agents/exact/solver.h"
#include "cli/arguments.h"
#include "env/game_choice.h"
#include "training/learner.h"

namespace kalaha {

/// What only `kalaha-train` has. Both are null in `kalaha`.
struct Backends {
  MakeLearner make_learner = nullptr;
  Cluster& (*join_cluster)(void (*give_up)(int)) = nullptr;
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

}  // namespace kalaha
