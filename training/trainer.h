// All that a run does around its rounds: it starts or resumes, evaluates, and saves.
#pragma once

#include <functional>
#include <memory>

#include "support/stopwatch.h"
#include "training/named_files.h"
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

  /// Trains until a limit, and returns true; or until a signal, and returns false. Either way the
  /// state is saved. `watch` is called after each round, with the latest value of each metric, and
  /// `progress` during other work.
  bool run(const Watch& watch, const Notify& progress = ignore_notice);

  const RunState& state() const { return state_; }
  const Learner& learner() const { return *learner_; }
  const Cluster& cluster() const { return cluster_; }
  int threads() const { return thread_count(state_.config, cluster_.place().ranks_on_these_cores); }
  // Only on the first rank:
  const RunFolder& folder() const { return *folder_; }
  /// The closing evaluation of a run that reached its limit.
  const Strength& strength() const { return strength_; }
  const Reach& suite_reach() const { return monitor_->suite_reach(); }
  bool has_diverged() const { return has_diverged_; }

  Trainer(RunState state, std::unique_ptr<Learner> learner, Notify warn, Cluster& cluster);

 private:
  /// What depends on a clock or a signal, and so must be settled between the ranks.
  struct Orders {
    double seconds;
    double closing_seconds;
    bool finish;
    bool save;
    bool stop;
  };

  /// `grace` seconds after `stop.time`, or after now if that is later. Never, with no such limit.
  Deadline time_limit(double grace) const;
  void record_provenance() const;
  void prepare_suite();
  void prepare_baselines();
  void close();
  /// Returns whether there is to be another.
  bool between_rounds(const Watch& watch, ThreadPool& pool);
  Orders agree_on(Orders own);
  void save();
  void log(const std::function<Strength()>& evaluate);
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
  Notify progress_ = ignore_notice;
  Contents start_contents_;  ///< Empty unless this sitting has read `network.init`.
  Metrics latest_;
  Strength strength_;
  bool has_diverged_ = false;
};

}  // namespace kalaha
