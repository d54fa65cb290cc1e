#include "experiments/sweeps/attempt.h"

#include <csignal>

#include "experiments/results/judgement_file.h"
#include "support/stopwatch.h"
#include "support/text/text.h"
#include "training/storage/run_folder.h"
#include "training/storage/status.h"

namespace kalaha {
namespace {

constexpr int kInterruptedStatus = 130;

std::string text_if_any(const Path& file) {
  return path_exists(file) ? read_file(file, kMaxTextBytes) : "";
}

/// By the run's own record, unless it ended before it could make one.
[[noreturn]] void throw_failure(const Path& run, int exit_status) {
  look_afresh(run);
  const RunStatus status = read_status(run).value_or(RunStatus{RunStatus::kQueued});
  if (status.state == RunStatus::kDiverged) throw Diverged("{}", status.cause);
  if (status.state == RunStatus::kFailed) throw RunError("{}", status.cause);
  if (exit_status == 128 + SIGKILL) throw RunError("it was killed, perhaps for lack of memory");
  throw RunError("it ended with status {}; see its {}", exit_status, kLogFileName);
}

/// Throws RunError with the cause if it fails.
void train_to_its_limit(const Path& run, const CommandLine& command,
                        const std::function<void()>& watch) {
  write_status(run, {RunStatus::kQueued});
  ChildProcess trainer(command, run / kLogFileName);
  std::optional<int> status;
  bool told = false;
  for (Stopwatch since_watched; !(status = trainer.status()); sleep_for(0.01)) {
    if (stop_requested && !std::exchange(told, true)) trainer.signal(SIGTERM);
    if (since_watched.seconds() < 1) continue;
    since_watched.restart();
    watch();
  }
  // A scheduler signals all processes, and that one may have been the first.
  if (*status == kInterruptedStatus) stop_requested = true;
  throw_if_stopped();
  if (*status != 0) throw_failure(run, *status);
}

}  // namespace

RunProgress progress_of(const Path& run) {
  try {
    const std::string text = text_if_any(run / kMetricsFileName);
    const size_t end = text.rfind('\n');
    if (end == std::string::npos || end == 0) return {};
    const std::vector<Metrics> last = parse_metrics(text.substr(text.rfind('\n', end - 1) + 1), "");
    if (last.empty()) return {};
    return {last[0].find("games").value_or(0), last[0].find("seconds").value_or(0)};
  } catch (const InputError&) {
    return {};
  }
}

bool is_in_use(const Path& run) {
  try {
    return !FolderLock::try_take(run);
  } catch (const RunError&) {
    return false;  // It is not there yet, or the attempt will say what is wrong.
  }
}

Judgement attempt_run(const PlannedRun& planned, const Suite& suite, const ResumeCommand& command,
                      const std::function<void()>& watch) {
  const Path& run = planned.path;
  const Config& config = planned.config;
  const auto failed = [&](const std::exception& error) {
    return Judgement{.games = int64_t(progress_of(run).games),
                     .failure = error.what(),
                     .diverged = dynamic_cast<const Diverged*>(&error) != nullptr};
  };
  const auto check_unchanged = [&](const Contents& now) {
    if (const std::string changed = first_change(planned.contents, now); !changed.empty())
      throw RunError("what {} names has changed since the sweep began", changed);
  };
  try {
    // A judgement with no failure lacks only a figure.
    if (const auto earlier = read_judgement(run, config.game);
        !earlier || !earlier->failure.empty()) {
      std::error_code ignored;
      remove(run / kJudgementFileName, ignored);
      check_unchanged(all_contents(config));
      // A folder with only a config is a run that has yet to begin.
      if (!path_exists(run / kConfigFileName)) RunFolder::open_or_create(run).save_config(config);
      train_to_its_limit(run, command(run, config.threads), watch);
    }
    check_unchanged(contents_to_be_judged_by(config));
    ThreadPool pool(config.threads);
    return judge(run, config, suite, {&pool, kDefaultMemoryBudget, {}, {cache_folder()}});
  } catch (const RunError& error) {
    return failed(error);
  } catch (const InputError& error) {
    return failed(error);
  }
}

}  // namespace kalaha
