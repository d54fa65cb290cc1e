// Measures strength during a run. It only reads the weights, so it cannot change what is learned.
#pragma once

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
  /// Throws InputError if a baseline cannot be had.
  Monitor(const Config& config, int threads, const Notify& warn);

  /// Uses the suite that the run folder has kept, if `may_reuse`. Otherwise reads or solves the
  /// config's, and keeps it there.
  void prepare_suite(const Path& kept, bool may_reuse, const Notify& warn);

  Strength measure(const Model& model, int games);

 private:
  Config config_;
  ThreadPool pool_;
  std::vector<Player> baselines_;
  Suite suite_;
};

}  // namespace kalaha
