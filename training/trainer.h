// All that a run does around the loop in loop.cpp: the folder, evaluation, the clock and the ranks.
#pragma once

#include <functional>
#include <memory>

#include "training/clock.h"
#include "training/named_files.h"
#include "training/reporting/journal.h"
#include "training/reporting/monitor.h"
#include "training/round.h"
#include "training/storage/run_folder.h"
#include "training/storage/status.h"

namespace kalaha {

/// Whoever follows a run.
struct Observer {
  /// After each round, with the latest value of each metric.
  std::function<void(const Metrics&)> watch = [](const Metrics& /*latest*/) {};
  Notify progress = ignore_notice;       ///< During other work.
  RenderReport render_report = nullptr;  ///< Without it, the run has no report.html.
  /// With each new line of metrics.
  std::function<void(const Metrics&)> read = [](const Metrics& /*line*/) {};
};

/// One for each rank. All run the same loop; the first also evaluates and keeps the folder.
class Trainer {
 public:
  /// For the first rank. Both check all that they can before they write anything, and throw
  /// InputError.
  static std::unique_ptr<Trainer> start(const Config& config, const Path& folder,
                                        const MakeLearner& make_learner, const Notify& warn,
                                        Cluster& cluster = alone());
  static std::unique_ptr<Trainer> resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         const MakeLearner& make_learner, const Notify& warn,
                                         Cluster& cluster = alone());
  /// For the others, which get all that they need from the first.
  static std::unique_ptr<Trainer> join(const MakeLearner& make_learner, Cluster& cluster);

  /// Trains until a limit, and returns true; or until a signal, and returns false. Either way the
  /// state is saved.
  bool run(Observer observer = {});

  // The steps of the loop.

  /// False at a limit. Throws Interrupted after a signal.
  bool goes_on(ThreadPool& pool);
  /// Learns while it plays each shard, and then fills in the round's results: the games of all
  /// ranks, up to `stop.games`. It keeps a few of them for people to look at.
  void run_side_by_side(Round& round, ThreadPool& pool, const std::function<void(Shard&)>& play,
                        const std::function<void()>& learn);
  /// It also writes any line of metrics that is due.
  void evaluate_if_due();
  void save_if_due();

  const RunState& state() const { return state_; }
  const Learner& learner() const { return *learner_; }
  const Cluster& cluster() const { return cluster_; }
  int threads() const {
    return thread_count(state_.config, cluster_.topology().ranks_on_these_cores);
  }
  // Only on the first rank:
  const RunFolder& folder() const { return *folder_; }
  /// The closing evaluation of a run that reached its limit.
  const Strength& strength() const { return strength_; }
  const Reach& suite_reach() const { return monitor_->suite_reach(); }
  const Metrics& latest_metrics() const { return latest_; }
  bool has_diverged() const { return has_diverged_; }

  Trainer(RunState state, std::unique_ptr<Learner> learner, Notify warn, Cluster& cluster);

 private:
  /// What depends on a clock or a signal, and so must be settled between the ranks.
  struct Decision {
    double seconds = 0;
    double closing_seconds = 0;
    bool finish = false;
    bool save = false;
    bool stop = false;
  };

  void open_folder();
  void record_provenance() const;
  void record(const RunStatus& status) const;
  /// Returns false if a signal ends it.
  bool work();
  /// The others wait, and stop with it.
  void on_first_rank(const std::function<void()>& work);
  void prepare_baselines();
  void decide(bool at_limit);
  void close();
  void save();
  void log(const std::function<Strength()>& evaluate);
  void remember(const Metrics& metrics);
  void update_clock() { state_.progress.seconds = clock_.seconds(); }

  RunState state_;
  RunClock clock_;
  Notify warn_;
  Cluster& cluster_;
  std::unique_ptr<Learner> learner_;
  std::unique_ptr<Monitor> monitor_;
  std::unique_ptr<RunFolder> folder_;
  std::unique_ptr<Journal> journal_;
  Observer observer_;
  Decision decision_;
  Contents start_contents_;  ///< Empty unless this process has read `network.init`.
  Metrics latest_;
  Strength strength_;
  bool has_diverged_ = false;
};

}  // namespace kalaha
