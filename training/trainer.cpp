#include "training/trainer.h"

#include <algorithm>

#include "support/system/machine.h"
#include "training/cluster/round_report.h"
#include "training/cluster/sharing.h"
#include "training/loop.h"
#include "training/reporting/kept_games.h"
#include "training/reporting/warnings.h"

namespace kalaha {

/// The closing matches are this many times as long as those during the run.
constexpr int kClosingMatchFactor = 4;

Trainer::Trainer(RunState state, std::unique_ptr<Learner> learner, Notify warn, Cluster& cluster)
    : state_(std::move(state)),
      clock_(state_.config, state_.progress.seconds),
      warn_(std::move(warn)),
      cluster_(cluster),
      learner_(std::move(learner)) {
  if (!cluster.is_first()) return;
  check_divisible(state_.config, cluster.ranks());
  // The ranks that share its cores wait while it evaluates.
  const int idle_cores =
      std::min(available_threads(), threads() * cluster.topology().ranks_on_these_cores);
  monitor_ = std::make_unique<Monitor>(state_.config, std::max(threads(), idle_cores), warn_);
  deal_out(state_, cluster);
}

bool Trainer::run(Observer observer) {
  observer_ = std::move(observer);
  const bool was_finished = state_.progress.finished;
  try {
    open_folder();
    const bool reached_limit = work();
    if (!was_finished) {
      state_.progress.finished = reached_limit;
      save();
    }
    record({state_.progress.finished ? RunStatus::kFinished : RunStatus::kStopped});
    if (journal_) journal_->write_report(state_);
    return reached_limit;
  } catch (const std::exception& error) {
    if (folder_ && !was_finished) record_failure(folder_->path(), error);
    throw;
  }
}

void Trainer::open_folder() {
  if (folder_) folder_->save_config(state_.config);
  if (folder_ && !state_.progress.finished) record_provenance();
  record({state_.progress.finished ? RunStatus::kFinished : RunStatus::kRunning});
  save();
  if (folder_)
    journal_ = std::make_unique<Journal>(folder().path(), state_, observer_.render_report);
  for (const Metrics& row : parse_metrics(state_.metrics, "the checkpoint")) remember(row);
}

/// A round or an evaluation that is cut off leaves no trace, and a resume does it again.
bool Trainer::work() {
  try {
    // Solving the suite costs no time, so a run gets as much whether or not that was in the cache.
    clock_.stand_still_for([&] {
      on_first_rank(
          [&] { monitor_->prepare_suite(folder().path() / kSuiteFileName, observer_.progress); });
    });
    within(clock_.end_of_rounds(), [&] {
      on_first_rank([&] { prepare_baselines(); });
      if (state_.progress.finished) return;
      ThreadPool pool(threads());
      clock_.restart_checkpoint_timer();
      evaluate_if_due();
      train(*this, state_, *learner_, pool);
    });
    on_first_rank([&] { close(); });
    return true;
  } catch (const Interrupted&) {
    if (!state_.progress.finished) update_clock();
    return false;
  }
}

bool Trainer::goes_on(ThreadPool& pool) {
  if (decision_.finish) return false;
  if (decision_.stop) throw Interrupted();
  observer_.watch(latest_);
  refresh_starts(state_, *learner_, cluster_, pool);
  return true;
}

void Trainer::run_side_by_side(Round& round, ThreadPool& pool,
                               const std::function<void(Shard&)>& play,
                               const std::function<void()>& learn) {
  const auto task = [&](int i, int /*worker*/) { i == 0 ? learn() : play(round.shards[i - 1]); };
  if (round.network->is_callback()) {  // Both use the same module, so they take turns.
    std::ranges::for_each(round.shards, play);
    learn();
  } else {
    cluster_.together([&] { pool.run(1 + static_cast<int>(round.shards.size()), task); });
  }
  collect_games(round);
  merge_with_other_ranks(round, cluster_);
  // So that a run ends at exactly `stop.games`.
  const int64_t left = state_.config.stop.games - state_.progress.games;
  if (left > 0 && left < std::ssize(round.finished)) round.finished.resize(left);
  if (cluster_.is_first()) keep_some_games(round.finished, state_);
}

void Trainer::evaluate_if_due() {
  update_clock();
  const auto evaluate = [&] {
    const Stopwatch clock;
    const EvaluationConfig& config = state_.config.evaluation;
    Strength strength =
        kept_within(config.every == 0 ? clock_.end_of_evaluation() : Deadline(), [&] {
          return monitor_->measure(learner_->player(state_.learner.model), config.games,
                                   observer_.progress);
        });
    state_.closing_seconds = clock_.kept_back_for((kClosingMatchFactor + 1) * clock.seconds());
    return strength;
  };
  const bool at_limit = limit_reached(state_);  // Then the closing evaluation comes instead.
  on_first_rank([&] {
    if (!at_limit && log_is_due(state_)) evaluation_is_due(state_) ? log(evaluate) : log(nullptr);
  });
  decide(at_limit);
}

/// The first rank's clock counts, and any rank's signal.
void Trainer::decide(bool at_limit) {
  const std::vector<Decision> all =
      cluster_.one_from_each(Decision{state_.progress.seconds, state_.closing_seconds, at_limit,
                                      clock_.checkpoint_is_due(), stop_requested});
  decision_ = all[0];
  decision_.stop = std::ranges::any_of(all, &Decision::stop);
  state_.progress.seconds = decision_.seconds;
  state_.closing_seconds = decision_.closing_seconds;
}

void Trainer::save_if_due() {
  // The end of a run saves anyway.
  if (!decision_.save || decision_.finish || decision_.stop) return;
  save();
  clock_.restart_checkpoint_timer();
}

void Trainer::on_first_rank(const std::function<void()>& work) {
  cluster_.together([&] {
    if (cluster_.is_first()) work();
  });
}

void Trainer::record(const RunStatus& status) const {
  if (folder_) write_status(folder_->path(), status);
}

void Trainer::prepare_baselines() {
  const Stopwatch clock;
  monitor_->prepare_baselines(observer_.progress);
  state_.progress.evaluation_seconds += clock.seconds();
  state_.progress.interim.started_at += clock.seconds();  // Rates leave evaluation out.
}

void Trainer::close() {
  const auto evaluate = [&] {
    const auto measure = [&] {
      return monitor_->measure(learner_->player(state_.learner.model),
                               kClosingMatchFactor * state_.config.evaluation.games,
                               observer_.progress);
    };
    if (!within(clock_.end_of_closing(), [&] { keep_in(strength_, measure); }))
      warn_("stop.time cut the closing evaluation short; `kalaha eval` measures the model in full");
    return strength_;
  };
  const Progress& progress = state_.progress;
  if (!progress.finished) update_clock();
  if (progress.finished || (progress.evaluated_at == progress.games && !state_.metrics.empty())) {
    evaluate();
  } else {
    log(evaluate);
  }
  if (const std::string warning = idleness_in(state_.config, latest_); !warning.empty())
    warn_(warning);
}

void Trainer::save() {
  state_.other_shares = gather_shares(state_, cluster_);
  if (folder_) folder_->save(state_);
  state_.other_shares.clear();
}

/// `evaluate` may be null.
void Trainer::log(const std::function<Strength()>& evaluate) {
  Progress& progress = state_.progress;
  Metrics metrics = training_metrics(state_, *learner_);
  if (evaluate) {
    const Stopwatch clock;
    add_strength(evaluate(), metrics);
    progress.evaluated_at = progress.games;
    progress.evaluation_seconds += clock.seconds();
  }
  journal_->add(metrics, state_);
  remember(metrics);
  update_clock();
  progress.logged_at = progress.games;
  progress.interim = {};
  progress.interim.started_at = progress.seconds;
  observer_.read(metrics);  // Last, so that the state is whole if it throws.
}

void Trainer::remember(const Metrics& metrics) {
  const std::string warning = divergence_in(state_.config, metrics);
  if (!warning.empty() && !std::exchange(has_diverged_, true)) warn_(warning);
  // Each evaluation replaces all of the last, in which a baseline may have forfeited.
  const bool evaluated = metrics.kind == Metrics::kEvaluation;
  std::erase_if(latest_.values, [&](const auto& entry) {
    return metrics.find(entry.first) || (evaluated && entry.first.find('/') != std::string::npos);
  });
  latest_.values.insert(latest_.values.end(), metrics.values.begin(), metrics.values.end());
}

}  // namespace kalaha
