#include "training/trainer.h"

#include <algorithm>

#include "support/interrupt.h"
#include "support/machine.h"
#include "training/cluster/sharing.h"
#include "training/round.h"
#include "training/starts/weak_spots.h"
#include "training/storage/memory_check.h"

namespace kalaha {

Trainer::Trainer(RunState state, MakeLearner make_learner, Notify warn, Cluster& cluster)
    : state_(std::move(state)),
      seconds_before_(state_.progress.seconds),
      warn_(std::move(warn)),
      cluster_(cluster),
      learner_(make_learner(state_.config, cluster)) {
  if (!cluster.is_first()) return;
  check_divisible(state_.config, cluster.ranks());
  // The ranks that share its cores wait while it evaluates.
  const int idle_cores =
      std::min(available_threads(), threads() * cluster.place().ranks_on_these_cores);
  monitor_ = std::make_unique<Monitor>(state_.config, std::max(threads(), idle_cores), warn_);
  deal_out(state_, cluster);
}

std::unique_ptr<Trainer> Trainer::join(MakeLearner make_learner, Cluster& cluster) {
  return std::make_unique<Trainer>(receive_share(cluster), make_learner, ignore_notice, cluster);
}

std::unique_ptr<Trainer> Trainer::start(const Config& config, const Path& folder,
                                        MakeLearner make_learner, const Notify& warn,
                                        Cluster& cluster) {
  check_no_run_in(folder);
  check_memory(config, available_memory());
  auto trainer = std::make_unique<Trainer>(initial_state(config), make_learner, warn, cluster);
  trainer->folder_ = std::make_unique<RunFolder>(RunFolder::create(folder));
  return trainer;
}

std::unique_ptr<Trainer> Trainer::resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         MakeLearner make_learner, const Notify& warn,
                                         Cluster& cluster) {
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
  auto trainer = std::make_unique<Trainer>(std::move(state), make_learner, warn, cluster);
  trainer->folder_ = std::make_unique<RunFolder>(std::move(locked));
  trainer->suite_is_kept_ = same_suite;
  if (!same_suite)
    trainer->prepare_suite();  // Now, so that a bad one is not written to the config.
  return trainer;
}

void Trainer::prepare_suite() {
  const Stopwatch clock;
  monitor_->prepare_suite(folder().path() / kSuiteFileName, suite_is_kept_, warn_);
  suite_is_kept_ = true;
  state_.progress.evaluation_seconds += clock.seconds();
  state_.progress.interim.started_at += clock.seconds();  // Rates leave evaluation out.
}

bool Trainer::run(const Watch& watch) {
  if (folder_) folder_->save_config(state_.config);
  save();
  if (folder_) journal_ = std::make_unique<Journal>(folder().path(), state_);
  for (const Metrics& row : parse_metrics(state_.metrics, "the checkpoint")) remember(row);
  try {
    if (folder_) prepare_suite();
    if (state_.progress.finished) return true;
    ThreadPool pool(threads());
    since_checkpoint_.restart();
    train_in_rounds(state_, *learner_, cluster_, pool, [&] { return between_rounds(watch, pool); });
    state_.progress.finished = true;
  } catch (const Interrupted&) {
    // A round or an evaluation that was cut off left no trace, and a resume does it again.
    update_clock();
  }
  save();
  if (journal_) journal_->write_report(state_);
  return state_.progress.finished;
}

bool Trainer::between_rounds(const Watch& watch, ThreadPool& pool) {
  update_clock();
  const bool at_limit = limit_reached(state_);
  if (journal_ && (at_limit || log_is_due(state_))) log(at_limit || evaluation_is_due(state_));
  const Orders orders =
      agree_on({state_.progress.seconds, at_limit,
                since_checkpoint_.seconds() >= state_.config.checkpoint_seconds, stop_requested});
  state_.progress.seconds = orders.seconds;
  if (orders.finish) return false;
  if (orders.stop) throw Interrupted();
  if (orders.save) {
    save();
    since_checkpoint_.restart();
  }
  watch(latest_);
  refresh_weak_spots(state_, pool);
  return true;
}

/// The first rank's clock counts, and any rank's signal.
Trainer::Orders Trainer::agree_on(Orders own) {
  const std::vector<Orders> all = cluster_.one_from_each(own);
  Orders orders = all[0];
  orders.stop = std::ranges::any_of(all, &Orders::stop);
  return orders;
}

void Trainer::save() {
  state_.other_shares = gather_shares(state_, cluster_);
  if (folder_) folder_->save(state_);
  state_.other_shares.clear();
}

void Trainer::log(bool with_evaluation) {
  Progress& progress = state_.progress;
  if (progress.games == progress.logged_at && !state_.metrics.empty()) return;
  Metrics metrics = training_metrics(state_);
  if (with_evaluation) {
    const Stopwatch clock;
    add_strength(measure(state_.config.evaluation.games), metrics);
    progress.evaluated_at = progress.games;
    progress.evaluation_seconds += clock.seconds();
  }
  journal_->add(metrics, state_);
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
