#include "training/trainer.h"

#include <algorithm>

#include "support/machine.h"
#include "support/numbers.h"
#include "support/stop.h"
#include "training/cluster/sharing.h"
#include "training/named_files.h"
#include "training/reporting/doubts.h"
#include "training/round.h"
#include "training/starts/weak_spots.h"
#include "training/storage/memory_check.h"
#include "training/storage/provenance.h"

namespace kalaha {

/// The closing matches are this many times as long as those during the run.
constexpr int kClosingMatchFactor = 4;
/// How far past `stop.time` the last round may go, and after it the closing evaluation.
constexpr double kRoundGrace = 0.25;
constexpr double kClosingGrace = 1;

static std::unique_ptr<Learner> learner_that_fits(const Config& config, MakeLearner make_learner,
                                                  Cluster& cluster) {
  std::unique_ptr<Learner> learner = make_learner(config, cluster);
  check_memory(config, plays_in_libtorch(config, learner->is_on_gpu()), available_memory());
  return learner;
}

Trainer::Trainer(RunState state, std::unique_ptr<Learner> learner, Notify warn, Cluster& cluster)
    : state_(std::move(state)),
      seconds_before_(state_.progress.seconds),
      warn_(std::move(warn)),
      cluster_(cluster),
      learner_(std::move(learner)) {
  if (!cluster.is_first()) return;
  check_divisible(state_.config, cluster.ranks());
  // The ranks that share its cores wait while it evaluates.
  const int idle_cores =
      std::min(available_threads(), threads() * cluster.place().ranks_on_these_cores);
  monitor_ = std::make_unique<Monitor>(state_.config, std::max(threads(), idle_cores), warn_);
  deal_out(state_, cluster);
}

std::unique_ptr<Trainer> Trainer::join(MakeLearner make_learner, Cluster& cluster) {
  RunState state = receive_share(cluster);
  std::unique_ptr<Learner> learner = make_learner(state.config, cluster);
  return std::make_unique<Trainer>(std::move(state), std::move(learner), ignore_notice, cluster);
}

std::unique_ptr<Trainer> Trainer::start(const Config& config, const Path& folder,
                                        MakeLearner make_learner, const Notify& warn,
                                        Cluster& cluster) {
  check_no_run_in(folder);
  std::unique_ptr<Learner> learner = learner_that_fits(config, make_learner, cluster);
  RunState state = initial_state(config);
  state.config.folders = {std::filesystem::current_path()};
  auto trainer = std::make_unique<Trainer>(std::move(state), std::move(learner), warn, cluster);
  trainer->start_contents_ = contents_to_start_from(config);
  trainer->folder_ = std::make_unique<RunFolder>(RunFolder::create(folder));
  return trainer;
}

std::unique_ptr<Trainer> Trainer::resume(const Path& folder,
                                         const std::vector<std::string>& assignments,
                                         MakeLearner make_learner, const Notify& warn,
                                         Cluster& cluster) {
  RunFolder locked = RunFolder::open(folder);
  std::optional<RunState> saved = locked.load(warn);
  const Config written =
      config_of_run(folder, read_run_config(folder), saved ? &saved->config : nullptr, warn);
  Config before = saved ? saved->config : written;
  Config config = amend_config(written, "", "", assignments);
  check_resumable(before, config);
  const bool same_suite = config.evaluation.suite == before.evaluation.suite;
  // A path that is named only now is the user's, from where they are.
  if (!same_suite || config.evaluation.opponents != before.evaluation.opponents ||
      config.evaluation.reference_opponent != before.evaluation.reference_opponent)
    before.folders.insert(before.folders.begin(), "");
  config.folders = before.folders = folders_on_resume(before.folders, folder);
  if (!same_suite || !path_exists(folder / kSuiteFileName))
    in_context("evaluation.suite", [&] { named_suite(config); });
  std::unique_ptr<Learner> learner = learner_that_fits(config, make_learner, cluster);

  RunState state =
      saved ? std::move(*saved) : in_context("network.init", [&] { return initial_state(before); });
  reconfigure(state, config);
  if (config.stop != before.stop && limit_reached(state) && !state.progress.finished) {
    warn("the run is already past the new limit, so it ends here");
  }
  auto trainer = std::make_unique<Trainer>(std::move(state), std::move(learner), warn, cluster);
  if (!saved) trainer->start_contents_ = contents_to_start_from(before);
  trainer->folder_ = std::make_unique<RunFolder>(std::move(locked));
  const std::string& suite = config.evaluation.suite;
  std::error_code ignored;
  if (!same_suite && !suite.empty() && !equivalent(Path(suite), folder / kSuiteFileName, ignored))
    remove(folder / kSuiteFileName, ignored);
  return trainer;
}

bool Trainer::run(const Watch& watch, const Notify& progress) {
  progress_ = progress;
  if (folder_) folder_->save_config(state_.config);
  if (folder_ && !state_.progress.finished) record_provenance();
  save();
  if (folder_) journal_ = std::make_unique<Journal>(folder().path(), state_);
  for (const Metrics& row : parse_metrics(state_.metrics, "the checkpoint")) remember(row);
  // A round or an evaluation that is cut off leaves no trace, and a resume does it again.
  bool closed = false;
  try {
    prepare_suite();
    within(time_limit(kRoundGrace), [&] {
      cluster_.together([&] { prepare_baselines(); });
      if (state_.progress.finished) return;
      ThreadPool pool(threads());
      since_checkpoint_.restart();
      train_in_rounds(state_, *learner_, cluster_, pool,
                      [&] { return between_rounds(watch, pool); });
    });
    cluster_.together([&] { close(); });
    if (state_.progress.finished) return true;
    closed = state_.progress.finished = true;
  } catch (const Interrupted&) {
    if (!state_.progress.finished) update_clock();
  }
  save();
  if (journal_) journal_->write_report(state_);
  return closed;
}

void Trainer::record_provenance() const {
  Provenance provenance = read_provenance(folder().path());
  // Rounds that came before any record were trained on hardware that is not known.
  if (provenance.hardware.empty() && state_.progress.rounds > 0) provenance.hardware.emplace();
  provenance.hardware.insert(this_hardware(learner_->is_on_gpu(), threads() * cluster_.ranks()));
  Contents contents = contents_to_be_judged_by(state_.config);
  contents.insert(start_contents_.begin(), start_contents_.end());
  contents.merge(provenance.contents);
  write_provenance(folder().path(), {provenance.hardware, contents});
}

Deadline Trainer::time_limit(double grace) const {
  const double limit = state_.config.stop.seconds;
  return Deadline(limit > 0 ? std::max(0.0, limit - seconds_before_ - clock_.seconds()) + grace
                            : 0);
}

/// The clock stands still for it, so that all runs of a game get the same positions, and as much
/// time whether or not those were in the cache.
void Trainer::prepare_suite() {
  const Stopwatch pause;
  try {
    cluster_.together([&] {
      if (folder_) monitor_->prepare_suite(folder().path() / kSuiteFileName, progress_);
    });
  } catch (const Interrupted&) {
    seconds_before_ -= pause.seconds();
    throw;
  }
  seconds_before_ -= pause.seconds();
}

void Trainer::prepare_baselines() {
  if (!folder_) return;
  const Stopwatch clock;
  monitor_->prepare_baselines(progress_);
  state_.progress.evaluation_seconds += clock.seconds();
  state_.progress.interim.started_at += clock.seconds();  // Rates leave evaluation out.
}

void Trainer::close() {
  if (!folder_) return;
  const auto evaluate = [&] {
    const auto measure = [&] {
      return monitor_->measure(state_.learner.model,
                               kClosingMatchFactor * state_.config.evaluation.games, progress_);
    };
    if (!within(time_limit(kClosingGrace), [&] { keep_in(strength_, measure); }))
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
  if (const std::string doubt = idleness_in(state_.config, latest_); !doubt.empty()) warn_(doubt);
}

bool Trainer::between_rounds(const Watch& watch, ThreadPool& pool) {
  update_clock();
  const auto evaluate = [&] {
    const Stopwatch clock;
    Strength strength =
        monitor_->measure(state_.learner.model, state_.config.evaluation.games, progress_);
    // Learning ends early enough for the longer closing one to be done on time.
    const double needed = (kClosingMatchFactor + 1) * clock.seconds() - kClosingGrace;
    state_.closing_seconds = std::clamp(needed, 0.0, state_.config.stop.seconds / 10);
    return strength;
  };
  const bool at_limit = limit_reached(state_);
  cluster_.together([&] {
    if (!journal_ || at_limit || !log_is_due(state_)) return;
    evaluation_is_due(state_) ? log(evaluate) : log(nullptr);
  });
  const Orders orders =
      agree_on({state_.progress.seconds, state_.closing_seconds, at_limit,
                since_checkpoint_.seconds() >= state_.config.checkpoint_seconds, stop_requested});
  state_.progress.seconds = orders.seconds;
  state_.closing_seconds = orders.closing_seconds;
  if (orders.finish) return false;
  if (orders.stop) throw Interrupted();
  if (orders.save) {
    save();
    since_checkpoint_.restart();
  }
  watch(latest_);
  refresh_weak_spots(state_, cluster_, pool);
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

/// `evaluate` may be null.
void Trainer::log(const std::function<Strength()>& evaluate) {
  Progress& progress = state_.progress;
  Metrics metrics = training_metrics(state_);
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
}

void Trainer::remember(const Metrics& metrics) {
  const std::string doubt = divergence_in(state_.config, metrics);
  if (!doubt.empty() && !std::exchange(has_diverged_, true)) warn_(doubt);
  // Each evaluation replaces all of the last, in which a baseline may have forfeited.
  const auto is_evaluation = [](const auto& entry) {
    return entry.first.starts_with("match_games/");
  };
  const bool evaluated = std::ranges::any_of(metrics.values, is_evaluation);
  std::erase_if(latest_.values, [&](const auto& entry) {
    return metrics.find(entry.first) || (evaluated && entry.first.find('/') != std::string::npos);
  });
  latest_.values.insert(latest_.values.end(), metrics.values.begin(), metrics.values.end());
}

}  // namespace kalaha
