// One run of a command: its arguments, and the options that all commands share.
#pragma once

#include <optional>

#include "agents/naming/guide_choice.h"
#include "cli/arguments.h"
#include "env/game_choice.h"
#include "support/system/child_process.h"
#include "training/learner.h"

namespace kalaha {

/// Another program that runs the commands inside itself, as Python does. It has no `kalaha-train`.
struct Host {
  CommandLine command;         ///< Starts it again.
  std::string why_no_learner;  ///< If it has none.
};

/// What training needs. All are null in `kalaha`.
struct Backends {
  MakeLearner make_learner = nullptr;
  Cluster& (*join_cluster)(void (*give_up)(int)) = nullptr;
  std::optional<Host> host = std::nullopt;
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
  /// That one, and the table's size and the guide.
  void add_solver_options();

  uint64_t seed() const { return static_cast<uint64_t>(seed_option.value_or(1)); }
  /// `choose_game`, for the games that `sources` and the guide declare.
  Game game(std::initializer_list<std::vector<DeclaredGame>> sources = {}) const;
  ThreadPool& pool();
  /// Before `pool`. Unless told how many threads to use, it leaves each timed agent its own cores.
  void make_room_for(const std::vector<AgentSpec>& specs);
  SolverResources resources();
  /// The shared options that were given, as config assignments, followed by `settings`.
  std::vector<std::string> assignments(const std::vector<std::string>& settings = {}) const;

  /// Stop and keep. Returns false if a signal ends `work`, or has ended earlier work, in which case
  /// this is not started. The command then saves and reports what it has, and its status is 130.
  bool finishes(const std::function<void()>& work);
  /// The same for work that gives a result, or what it kept of one.
  template <class Work>
  auto keep(Work work) {
    decltype(work()) result = {};
    finishes([&] { keep_in(result, work); });
    return result;
  }
  bool was_stopped() const { return was_stopped_; }
  /// Files come before the report, since the terminal may be gone. But one that cannot be written
  /// must not take the results with it, so its error waits.
  void save(const std::function<void()>& write);
  /// Throws what has waited for the command to end.
  void conclude() const;

 private:
  GuideChoice guide_;
  bool was_stopped_ = false;
  std::exception_ptr failed_save_;
  std::optional<ThreadPool> pool_;
};

/// `check_output_path` for a file of games or positions, with a warning if its name promises
/// another format.
void check_text_output(const Path& path, bool may_replace);

}  // namespace kalaha
