// Measures strength during a run. It only reads the weights, so it cannot change what is learned.
#pragma once

#include <set>

#include "agents/agent_spec.h"
#include "agents/exact/solver.h"
#include "evaluation/match.h"
#include "evaluation/suite.h"
#include "training/reporting/metrics.h"

namespace kalaha {

struct Strength {
  std::vector<Player> players;  ///< The network, then the baselines.
  std::vector<Match> matches;
  std::optional<Errors> alone;  ///< On the suite, if there is one.
  std::optional<Errors> searching;
};

void add_strength(const Strength& strength, Metrics& metrics);

/// Whether enough games have passed for the next evaluation, or for the next line of metrics.
bool evaluation_is_due(const RunState& state);
bool log_is_due(const RunState& state);

class Monitor {
 public:
  /// Throws InputError, which names the key, if a baseline cannot be had.
  Monitor(const Config& config, int threads, Notify warn);

  /// Builds their tables. If a stop cuts that short, no games are played.
  void prepare_baselines(const Notify& progress);
  /// Uses the suite that the run folder has `kept`, or else reads or solves the config's, and keeps
  /// it there.
  void prepare_suite(const Path& kept, const Notify& progress);

  /// Warns once of each baseline that forfeits. After a stop it keeps the finished pairs of games,
  /// and each score on the suite that is whole.
  Strength measure(const Model& model, int games, const Notify& progress);

 private:
  SolverResources resources(const Notify& progress);

  Config config_;
  ThreadPool pool_;
  Notify warn_;
  std::vector<AgentSpec> specs_;
  std::vector<Player> baselines_;
  std::set<int> forfeiters_;
  Suite suite_;
};

}  // namespace kalaha
