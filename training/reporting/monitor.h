// Measures strength during a run. It only reads the weights, so it cannot change what is learned.
#pragma once

#include <set>

#include "agents/exact/solver.h"
#include "agents/naming/agent_spec.h"
#include "evaluation/matches/match.h"
#include "evaluation/truth/coverage.h"
#include "training/reporting/metrics.h"

namespace kalaha {

/// The same for all runs, so that their curves can be compared.
constexpr uint64_t kEvaluationSeed = 1;

struct Strength {
  std::vector<Player> players;  ///< The network, then the baselines.
  std::vector<Match> matches;
  std::optional<Errors> alone;  ///< On the suite, if there is one.
  std::optional<Errors> searching;
  Reach reach;
};

void add_strength(const Strength& strength, Metrics& metrics);

/// Whether enough games have passed for the next evaluation, or for the next line of metrics.
bool evaluation_is_due(const RunState& state);
bool log_is_due(const RunState& state);

class Monitor {
 public:
  /// Throws InputError, which names the key, if a baseline cannot be had.
  Monitor(const Config& config, int threads, Notify warn);

  /// Uses the suite that the run folder has `kept`, or else reads or solves the config's, and keeps
  /// it there.
  void prepare_suite(const Path& kept, const Notify& progress);
  const Reach& suite_reach() const { return reach_; }
  /// After that, since the reference opponent joins them unless the suite covers the game. It
  /// builds their tables. If a stop cuts that short, no games are played.
  void prepare_baselines(const Notify& progress);

  /// Warns once of each baseline that forfeits. After a stop it keeps the finished pairs of games,
  /// and each score on the suite that is whole.
  Strength measure(const std::shared_ptr<const Network>& network, int games,
                   const Notify& progress);

 private:
  SolverResources resources(const Notify& progress);
  void load_suite(const Path& kept, const Notify& progress);

  Config config_;
  ThreadPool pool_;
  Notify warn_;
  std::vector<AgentSpec> specs_;
  AgentSpec reference_opponent_;
  std::vector<Player> baselines_;
  std::set<int> forfeiters_;
  Suite suite_;
  Reach reach_;
};

}  // namespace kalaha
