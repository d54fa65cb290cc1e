#include <unistd.h>

#include <csignal>

#include "cli/commands/commands.h"
#include "cli/dispatch.h"
#include "cli/failure.h"
#include "cli/signals.h"
#include "cli/views/views.h"
#include "experiments/report.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/cluster/launcher.h"
#include "training/cluster/sharing.h"
#include "training/config_file.h"

namespace kalaha {
namespace {

int train_and_report(Invocation& call, Trainer& trainer) {
  const RunState& state = trainer.state();
  const Path& folder = trainer.folder().path();
  const int ranks = trainer.cluster().ranks();
  const std::string resume = resume_command(trainer);
  if (state.progress.finished) {
    note("This run has reached its limit. To extend it, raise stop.games or stop.time with --set.");
  } else {
    note(fmt::format(
        "{} {} on {}{} ({}), in {}", state.progress.rounds > 0 ? "Resuming" : "Training",
        to_string(state.config.game), ranks > 1 ? fmt::format("{} ranks of ", ranks) : "",
        counted(trainer.threads(), "thread"), trainer.learner().device(), show(folder)));
  }
  bool finished = false;
  try {
    const auto watch = [&](const Metrics& latest) {
      show_progress(progress_line(trainer, latest));
    };
    finished = trainer.run({watch, show_progress, report_on_run});
  } catch (const RunError& error) {
    const std::vector<Path> checkpoints = trainer.folder().checkpoints();
    if (checkpoints.empty()) throw;
    throw RunError("{}\nthe last good checkpoint, {}, is intact; once that is put right: {}",
                   error.what(), show(checkpoints.back()), resume);
  }
  clear_progress();
  if (!finished) {
    note(fmt::format("Saved at {} games. To go on:\n  {}", with_commas(state.progress.games),
                     resume));
  }
  // After a hang-up there may be nowhere to print, and the other ranks wait all the same.
  call.finishes([&] {
    if (call.json) print_json(summary_json(trainer, finished));
    if (!call.json && finished) print_summary(trainer);
  });
  return finished ? 0 : 130;
}

/// It runs as a signal handler, and so may only write and exit.
void give_up_on_a_silent_rank(int /*signal*/) {
  constexpr std::string_view kMessage =
      "kalaha: another rank has not answered within KALAHA_MPI_TIMEOUT; --resume goes on from "
      "the last checkpoint\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(1);
}

struct Request {
  std::string config_file;
  std::string out;
  std::string resume;
  std::vector<std::string> assignments;
};

/// What must be the same on all ranks, with the config last, since a rank need not have its file.
std::string shared_settings(const Request& request, const std::optional<Config>& config) {
  std::string text = fmt::format("version: {}\nrun: {}\n--set: {}\n", program_version(),
                                 request.resume.empty() ? "new" : "resumed",
                                 printable(join(request.assignments, " ")));
  if (!config) return text;
  for (const auto& [key, value] : list_settings(*config))
    text += fmt::format("{}: {}\n", key, value);
  return text;
}

int lead(Invocation& call, const Request& request, Cluster& cluster) {
  const MakeLearner& make_learner = call.backends.make_learner;
  std::optional<Config> config;
  if (request.resume.empty()) {
    config = parse_config(read_config_file(request.config_file, note), show(request.config_file),
                          request.assignments, FileChecks::kAll);
  }
  cluster.all_gather("");  // The others wait until here, so that a bad config is reported once.
  check_ranks_agree(shared_settings(request, config), cluster);
  const Path folder = request.out.empty() ? new_run_folder(request.config_file) : Path(request.out);
  return train_and_report(
      call,
      config ? *Trainer::start(*config, folder, make_learner, warn, cluster)
             : *Trainer::resume(request.resume, request.assignments, make_learner, warn, cluster));
}

int follow(const Invocation& call, const Request& request, Cluster& cluster) {
  cluster.all_gather("");
  return in_context(fmt::format("rank {}", cluster.rank()), [&] {
    std::optional<Config> config;
    if (path_exists(request.config_file) && !is_folder(request.config_file)) {
      config = parse_config(read_config_file(request.config_file, note), show(request.config_file),
                            request.assignments);
    }
    check_ranks_agree(shared_settings(request, config), cluster);
    return Trainer::join(call.backends.make_learner, cluster)->run() ? 0 : 130;
  });
}

}  // namespace

int run_train(Invocation& call) {
  Request request;
  auto& [config_file, out, resume, settings] = request;
  call.arguments.optional(
      "CONFIG", config_file,
      "A YAML config, or a shipped one such as `quick`; `kalaha config` prints every key");
  call.arguments.option("--out", "DIR", "The run's folder (a new one under runs/)", out);
  call.arguments.option("--resume", "DIR", "Go on with a stopped run, or extend a finished one",
                        resume);
  call.arguments.repeatable("--set", "KEY=VALUE", "Override a key of the config", settings);
  call.arguments.parse();
  if (resume.empty() == config_file.empty() || (!resume.empty() && !out.empty())) {
    throw InputError("give a CONFIG, or else --resume DIR with no --out (see kalaha train --help)");
  }
  if (call.backends.make_learner == nullptr) throw HandOver();

  // A run outlives whoever reads its progress.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  request.assignments = call.assignments(settings);
  Cluster& cluster = call.backends.join_cluster(give_up_on_a_silent_rank);
  handle_signals();
  try {
    check_all_joined(cluster.ranks());
    const int status =
        cluster.is_first() ? lead(call, request, cluster) : follow(call, request, cluster);
    cluster.leave();
    return status;
  } catch (const std::exception& error) {
    if (cluster.is_first() && !resume.empty()) record_refusal(resume, error);
    const int status = report_failure();
    cluster.abandon(status);
    return status;
  }
}

}  // namespace kalaha
