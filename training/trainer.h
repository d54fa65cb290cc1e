// All that a run does around its rounds: it starts or resumes, evaluates, and saves.
#pragma once

#include <functional>
#include <memory>

#include "support/stopwatch.h"
#include "training/reporting/journal.h"
#include "training/reporting/monitor.h"
#include "training/storage/run_folder.h"

namespace kalaha {

/// One for each rank. All run the same loop; the first also evaluates and keeps the folder.
class Trainer {
 public:
  using Watch = std::function<void(const Metrics&)>;

  /// For the first rank. Both check all that they can before they write anything, and throw
  /// InputError.
  static std::unique_ptr<Trainer> start(const Config& config, const Path& folder,
                                        MakeLearner make_learner, const Notify& warn,
                                        Cluster& cluster = alone());
  static std::unique_ptr<Trainer> resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         MakeLearner make_learner, const Notify& warn,
                                         Cluster& cluster = alone());
  /// For the others, which get all that they need from the first.
  static std::unique_ptr<Trainer> join(MakeLearner make_learner, Cluster& cluster);

  /// Trains until a limit, and returns true; or until an interrupt, and returns false. Either way
  /// the state is saved. `watch` is called after each round, with the latest value of each metric.
  bool run(const Watch& watch);

  const RunState& state() const { return state_; }
  const Learner& learner() const { return *learner_; }
  const Cluster& cluster() const { return cluster_; }
  int threads() const { return thread_count(state_.config, cluster_.place().ranks_on_these_cores); }
  // Only on the first rank:
  const RunFolder& folder() const { return *folder_; }
  Strength measure(int games) { return monitor_->measure(state_.learner.model, games); }

  Trainer(RunState state, MakeLearner make_learner, Notify warn, Cluster& cluster);

 private:
  /// What depends on a clock or a signal, and so must be settled between the ranks.
  struct Orders {
    double seconds;
    bool finish;
    bool save;
    bool stop;
  };

  void prepare_suite();
  /// Returns whether there is to be another.
  bool between_rounds(const Watch& watch, ThreadPool& pool);
  Orders agree_on(Orders own);
  void save();
  void log(bool with_evaluation);
  void remember(const Metrics& metrics);
  void update_clock() { state_.progress.seconds = seconds_before_ + clock_.seconds(); }

  Stopwatch clock_;
  Stopwatch since_checkpoint_;
  RunState state_;
  double seconds_before_;
  Notify warn_;
  Cluster& cluster_;
  std::unique_ptr<Learner> learner_;
  std::unique_ptr<Monitor> monitor_;
  std::unique_ptr<RunFolder> folder_;
  std::unique_ptr<Journal> journal_;
  bool suite_is_kept_ = false;
  Metrics latest_;
};

}  // namespace kalaha
