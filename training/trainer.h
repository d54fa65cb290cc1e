// The training loop: play and learn, evaluate, save.
#pragma once

#include <functional>
#include <memory>

#include "support/stopwatch.h"
#include "training/journal.h"
#include "training/monitor.h"
#include "training/run_folder.h"

namespace kalaha {

class Trainer {
 public:
  /// Both check all that they can before they write anything, and throw InputError.
  static std::unique_ptr<Trainer> start(const Config& config, const Path& folder,
                                        MakeLearner make_learner, const Notify& warn);
  static std::unique_ptr<Trainer> resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         MakeLearner make_learner, const Notify& warn);

  /// Trains until a limit, and returns true; or until an interrupt, and returns false. Either way
  /// the state is saved. `watch` is called after each round, with the latest value of each metric.
  bool run(const std::function<void(const Metrics&)>& watch);

  const RunState& state() const { return state_; }
  const Learner& learner() const { return *learner_; }
  const RunFolder& folder() const { return *folder_; }
  Strength measure(int games) { return monitor_.measure(state_.learner.model, games); }

  Trainer(RunState state, MakeLearner make_learner, Notify warn);

 private:
  void prepare_suite();
  void train_to_the_limit(Journal& journal, const std::function<void(const Metrics&)>& watch);
  void log(Journal& journal, bool with_evaluation);
  void remember(const Metrics& metrics);
  void update_clock() { state_.progress.seconds = seconds_before_ + clock_.seconds(); }

  Stopwatch clock_;
  RunState state_;
  double seconds_before_;
  Notify warn_;
  std::unique_ptr<Learner> learner_;
  Monitor monitor_;
  std::unique_ptr<RunFolder> folder_;
  bool suite_is_kept_ = false;
  Metrics latest_;
};

}  // namespace kalaha
