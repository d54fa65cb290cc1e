#include "experiments/sweeps/sweep.h"

#include <map>
#include <random>

#include "evaluation/truth/reference_suite.h"
#include "experiments/results/judgement_file.h"
#include "experiments/sweeps/forecast.h"
#include "support/stopwatch.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"

namespace kalaha {
namespace {

constexpr double kSecondsBetweenLooks = 0.2;

std::string outcome_of(const Judgement& judgement) {
  if (judgement.match)
    return fmt::format("scores {:.1f}% against {}", 100 * judgement.match->score,
                       judgement.match->opponent);
  return judgement.figures ? fmt::format("{:.3f} stones lost", (*judgement.figures)[0])
                           : judgement.failure;
}

class SweepRunner {
 public:
  SweepRunner(SweepFolder& folder, const SweepWorker& worker)
      : folder_(folder),
        plan_(folder.plan()),
        worker_(worker),
        name_(worker.array ? worker.array->name : std::to_string(std::random_device()())),
        forecast_(plan_) {
    // Seed by seed, so that a sweep which is stopped early has something in every row.
    for (const Stage& stage : worker.stages) {
      for (int index = 0; index < plan_.seeds; ++index) {
        for (const size_t row : stage.rows) {
          const Path path = run_path(folder.path(), plan_.rows[row], index);
          Job& job = jobs_.emplace_back(Job{&stage, row, index, path, progress_of(path)});
          if (is_settled(job)) job.state = Job::kDone;
          forecast_.observe(row, job.reached.games, job.reached.seconds);
        }
      }
    }
  }

  void work() {
    for (const Job& job : jobs_) {
      const Game& game = plan_.rows[job.row].config.game;
      if (job.state == Job::kOpen && !suites_.contains(to_string(game)))
        suites_[to_string(game)] = suite_for(game);
    }
    for (const Stage& stage : worker_.stages) {
      const auto is_open = [&](const Job& job) {
        return job.stage == &stage && job.state == Job::kOpen;
      };
      while (std::ranges::any_of(jobs_, is_open)) {
        const bool has_cores = take_cores(stage);
        if (has_cores) work_on(stage);
        release_cores();
        if (std::ranges::none_of(jobs_, is_open) || (has_cores && worker_.array)) break;
        worker_.progress(fmt::format("{}; waiting for another process to {}", status_line(),
                                     has_cores ? "finish its runs" : "leave these cores"));
        sleep_for(kSecondsBetweenLooks);
        throw_if_stopped();
      }
    }
  }

 private:
  struct Job {
    enum State : uint8_t { kOpen, kRunning, kDone };

    const Stage* stage;
    size_t row;
    int index;
    Path path;
    RunProgress reached;
    State state = kOpen;
  };

  std::optional<Judgement> judgement_of(const Job& job) const {
    const SweepRow& row = plan_.rows[job.row];
    return read_judgement(fresh_run_path(folder_.path(), row, job.index), row.config.game);
  }

  bool is_settled(const Job& job) const {
    const std::optional<Judgement> judgement = judgement_of(job);
    if (!judgement) return false;
    if (!judgement->failure.empty()) return judgement->diverged || judgement->attempt == name_;
    return judgement->has_figure_for(
        basis_for(plan_.rows[job.row].config.game, judgement->suite.reach));
  }

  /// The reference. But a sweep that began before one shipped for its game ends on the seeded one.
  Suite suite_for(const Game& game) const {
    const Suite reference = reference_suite(game, worker_.resources);
    const SuiteMark mark = mark_of(format_suite(game, reference, ""));
    const bool began_on_another = std::ranges::any_of(jobs_, [&](const Job& job) {
      if (plan_.rows[job.row].config.game != game) return false;
      const std::optional<Judgement> judgement = judgement_of(job);
      return judgement && judgement->figures && judgement->suite != mark;
    });
    return began_on_another ? seeded_suite(game, worker_.resources) : reference;
  }

  std::string lock_name(const Job& job) const {
    return fmt::format("run {} {}", plan_.rows[job.row].folder, job.index);
  }

  /// Other processes of this sweep may have the same cores. None may use them beside a timed run.
  bool take_cores(const Stage& stage) const {
    const auto kind = stage.is_timed ? NamedLocks::kExclusive : NamedLocks::kShared;
    return std::ranges::all_of(
        cores_, [&](int core) { return folder_.locks().try_take(core_name(core), kind); });
  }
  void release_cores() const {
    for (const int core : cores_) folder_.locks().release(core_name(core));
  }
  static std::string core_name(int core) { return fmt::format("core {} {}", machine_name(), core); }

  void work_on(const Stage& stage) {
    ThreadPool(stage.jobs).run(stage.jobs, [&](int /*index*/, int /*worker*/) {
      while (Job* const job = claim(stage)) carry_out(*job);
    });
  }

  /// Null if no run is free.
  Job* claim(const Stage& stage) {
    throw_if_stopped();
    const std::scoped_lock lock(mutex_);
    for (Job& job : jobs_) {
      if (job.stage != &stage || job.state != Job::kOpen ||
          !folder_.locks().try_take(lock_name(job)))
        continue;
      if (is_settled(job)) {
        job.state = Job::kDone;
      } else if (!is_in_use(job.path)) {
        job.state = Job::kRunning;
        worker_.progress(status_line());
        return &job;
      }
      folder_.locks().release(lock_name(job));
    }
    return nullptr;
  }

  void carry_out(Job& job) {
    const SweepRow& row = plan_.rows[job.row];
    Config config = run_config(row, job.index);
    if (config.threads == 0) config.threads = job.stage->threads;
    const Stopwatch clock;
    const double seconds_before = job.reached.seconds;
    const auto watch = [&] {
      const RunProgress now = progress_of(job.path);
      const std::scoped_lock lock(mutex_);
      forecast_.observe(job.row, now.games - job.reached.games, now.seconds - job.reached.seconds);
      job.reached = now;
      worker_.progress(status_line());
    };
    Judgement judgement = attempt_run({job.path, config, row.contents.value_or(Contents())},
                                      suites_.at(to_string(config.game)), worker_.command, watch);
    if (!judgement.failure.empty()) judgement.attempt = name_;
    folder_.record(job.path, judgement);
    watch();

    const std::scoped_lock lock(mutex_);
    // Starting and measuring count only now, or the first games would seem slow.
    forecast_.observe(job.row, 0, clock.seconds() - (job.reached.seconds - seconds_before));
    job.state = Job::kDone;
    folder_.locks().release(lock_name(job));
    worker_.announce(fmt::format("[{}/{}] {}, seed {}: {}", count(Job::kDone), jobs_.size(),
                                 row.name, config.seed, outcome_of(judgement)));
  }

  int64_t count(Job::State state) const { return std::ranges::count(jobs_, state, &Job::state); }

  std::string status_line() const {
    std::string line = fmt::format("{} of {} runs done, {} under way", count(Job::kDone),
                                   jobs_.size(), count(Job::kRunning));
    double shared = 0;
    double longest = 0;
    for (const Job& job : jobs_) {
      if (job.state == Job::kDone) continue;
      const std::optional<double> left =
          forecast_.seconds_left(job.row, job.reached.games, job.reached.seconds);
      if (!left) return line;
      shared += *left / job.stage->jobs / (worker_.array ? worker_.array->tasks : 1);
      longest = std::max(longest, *left);
    }
    return fmt::format("{}, about {} left", line,
                       format_duration(std::max({1.0, std::round(shared), std::round(longest)})));
  }

  SweepFolder& folder_;
  const SweepPlan& plan_;
  const SweepWorker& worker_;
  std::string name_;
  std::vector<int> cores_ = allowed_cores();
  std::map<std::string, Suite> suites_;
  std::mutex mutex_;  ///< For the next two, while runs go on.
  Forecast forecast_;
  std::vector<Job> jobs_;
};

}  // namespace

void work_through(SweepFolder& folder, const SweepWorker& worker) {
  SweepRunner(folder, worker).work();
}

}  // namespace kalaha
