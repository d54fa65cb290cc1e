#include "training/trainer.h"

#include <algorithm>

#include "support/interrupt.h"
#include "support/machine.h"
#include "training/memory_check.h"
#include "training/round.h"
#include "training/weak_spots.h"

namespace kalaha {

Trainer::Trainer(RunState state, MakeLearner make_learner, Notify warn)
    : state_(std::move(state)),
      seconds_before_(state_.progress.seconds),
      warn_(std::move(warn)),
      learner_(make_learner(state_.config)),
      monitor_(state_.config, warn_) {}

std::unique_ptr<Trainer> Trainer::start(const Config& config, const Path& folder,
                                        MakeLearner make_learner, const Notify& warn) {
  check_no_run_in(folder);
  check_memory(config, available_memory());
  auto trainer = std::make_unique<Trainer>(initial_state(config), make_learner, warn);
  trainer->folder_ = std::make_unique<RunFolder>(RunFolder::create(folder));
  return trainer;
}

std::unique_ptr<Trainer> Trainer::resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         MakeLearner make_learner, const Notify& warn) {
  RunFolder locked = RunFolder::open(folder);
  const std::string yaml = read_run_config(folder);
  const std::string name = show(folder / kConfigFileName);
  const Config config = parse_config(yaml, name, assignments);
  std::optional<RunState> saved = locked.load(warn);
  const Config before = saved ? saved->config : parse_config(yaml, name);
  check_resumable(before, config);
  check_memory(config, available_memory());

  RunState state = saved ? std::move(*saved) : initial_state(before);
  reconfigure(state, config);
  if (config.stop != before.stop && limit_reached(state) && !state.progress.finished) {
    warn("the run is already past the new limit, so it ends here");
  }
  const bool same_suite = config.evaluation.suite == before.evaluation.suite;
  auto trainer = std::make_unique<Trainer>(std::move(state), make_learner, warn);
  trainer->folder_ = std::make_unique<RunFolder>(std::move(locked));
  trainer->suite_is_kept_ = same_suite;
  if (!same_suite)
    trainer->prepare_suite();  // Now, so that a bad one is not written to the config.
  return trainer;
}

void Trainer::prepare_suite() {
  const Stopwatch clock;
  monitor_.prepare_suite(folder().path() / kSuiteFileName, suite_is_kept_, warn_);
  suite_is_kept_ = true;
  state_.progress.evaluation_seconds += clock.seconds();
  state_.progress.interim.started_at += clock.seconds();  // Rates leave evaluation out.
}

bool Trainer::run(const std::function<void(const Metrics&)>& watch) {
  folder().save_config(state_.config);
  folder().save(state_);
  Journal journal(folder().path(), state_);
  for (const Metrics& row : parse_metrics(state_.metrics, "the checkpoint")) remember(row);
  const bool was_finished = state_.progress.finished;
  try {
    prepare_suite();
    if (was_finished) return true;
    train_to_the_limit(journal, watch);
  } catch (const Interrupted&) {
    // A round or an evaluation that was cut off left no trace, and a resume does it again.
    update_clock();
  }
  folder().save(state_);
  journal.write_report(state_);
  return state_.progress.finished;
}

void Trainer::train_to_the_limit(Journal& journal,
                                 const std::function<void(const Metrics&)>& watch) {
  RoundRunner rounds(*learner_, thread_count(state_.config));
  Stopwatch since_checkpoint;
  for (update_clock(); !limit_reached(state_); update_clock()) {
    if (log_is_due(state_)) log(journal, evaluation_is_due(state_));
    if (since_checkpoint.seconds() >= state_.config.checkpoint_seconds) {
      folder().save(state_);
      since_checkpoint.restart();
    }
    watch(latest_);
    refresh_weak_spots(state_, rounds.pool());
    rounds.run(state_);
  }
  log(journal, true);
  state_.progress.finished = true;
}

void Trainer::log(Journal& journal, bool with_evaluation) {
  Progress& progress = state_.progress;
  if (progress.games == progress.logged_at && !state_.metrics.empty()) return;
  Metrics metrics = training_metrics(state_);
  if (with_evaluation) {
    const Stopwatch clock;
    add_strength(measure(state_.config.evaluation.games), metrics);
    progress.evaluated_at = progress.games;
    progress.evaluation_seconds += clock.seconds();
  }
  journal.add(metrics, state_);
  remember(metrics);
  update_clock();
  progress.logged_at = progress.games;
  progress.interim = {};
  progress.interim.started_at = progress.seconds;
}

void Trainer::remember(const Metrics& metrics) {
  std::erase_if(latest_.values,
                [&](const auto& entry) { return metrics.find(entry.first).has_value(); });
  latest_.values.insert(latest_.values.end(), metrics.values.begin(), metrics.values.end());
}

}  // namespace kalaha
