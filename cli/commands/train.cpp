#include <unistd.h>

#include <csignal>
#include <ctime>

#include "cli/commands/commands.h"
#include "cli/dispatch.h"
#include "cli/failure.h"
#include "cli/match_view.h"
#include "support/interrupt.h"
#include "support/machine.h"
#include "support/numbers.h"
#include "support/text.h"
#include "training/cluster/sharing.h"
#include "training/trainer.h"

namespace kalaha {
namespace {

/// The closing matches are this many times as long as those during the run.
constexpr int kClosingMatchFactor = 4;

Path new_run_folder(const Path& config_file) {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> stamp{};
  const size_t length =
      std::strftime(stamp.data(), stamp.size(), "%Y%m%d-%H%M%S", std::localtime(&now));
  std::string stem = config_file.stem().string();
  std::replace(stem.begin(), stem.end(), ':', '-');
  const std::string base = fmt::format("runs/{}-{}", stem, std::string_view(stamp.data(), length));
  Path folder = base;
  for (int copy = 2; path_exists(folder); ++copy) folder = fmt::format("{}-{}", base, copy);
  return folder;
}

/// How the user started this program, for commands that they can paste.
std::string launcher() {
  const char* script = std::getenv("KALAHA_LAUNCHER");
  return script != nullptr ? shell_word(script) : "kalaha";
}

/// A path that cannot be taken for an option or for a built-in agent.
std::string path_word(const Path& path) {
  return shell_word(path.has_parent_path() && !path.string().starts_with('-')
                        ? path.string()
                        : "./" + path.string());
}

std::string progress_line(const RunState& state, const Metrics& latest) {
  const Progress& progress = state.progress;
  const double fraction = schedule_fraction(state);
  std::string line = fmt::format("{} games", abbreviate(double(progress.games)));
  if (const auto rate = latest.find("games_per_second"))
    line += fmt::format(" {}/s", abbreviate(*rate));
  if (fraction > 0) {
    line += fmt::format(", {} left", format_duration((progress.seconds - progress.origin.seconds) *
                                                     (1 - fraction) / fraction));
  }
  if (const auto policy = latest.find("policy_loss")) {
    line += fmt::format(", loss {:.2f}/{:.1f}", *policy, latest.find("value_loss").value_or(0));
  }
  const auto score =
      std::find_if(latest.values.rbegin(), latest.values.rend(),
                   [](const auto& entry) { return entry.first.starts_with("score/"); });
  if (score != latest.values.rend())
    line += fmt::format(", {:.0f}% vs {}", 100 * score->second, score->first.substr(6));
  if (const auto blunders = latest.find("blunder_rate/network"))
    line += fmt::format(", blunders {}", percent(*blunders));
  return line;
}

Json summary_json(const Trainer& trainer) {
  const Progress& progress = trainer.state().progress;
  const Traffic& traffic = trainer.cluster().traffic();
  Json summary = {{"games", progress.games},
                  {"positions", progress.positions},
                  {"simulations", progress.simulations},
                  {"seconds", json_number(progress.seconds)},
                  {"model", (trainer.folder().path() / kModelFileName).string()},
                  {"finished", progress.finished},
                  {"evaluation_seconds", json_number(progress.evaluation_seconds)},
                  {"peak_memory", peak_memory()},
                  {"ranks", trainer.cluster().ranks()}};
  if (traffic.bytes_per_step > 0) {
    summary["exchange"] = {{"steps", traffic.steps},
                           {"bytes", traffic.bytes_per_step},
                           {"mean_seconds", traffic.seconds / double(traffic.steps)},
                           {"least_seconds", traffic.least_seconds},
                           {"rounds_out_of_step", traffic.rounds_out_of_step}};
  }
  return summary;
}

void print_summary(const Trainer& trainer, const Strength& strength) {
  const Progress& progress = trainer.state().progress;
  print_line(fmt::format("Trained on {} games ({} positions, {} simulations) in {}.\n",
                         with_commas(progress.games), abbreviate(double(progress.positions)),
                         abbreviate(double(progress.simulations)),
                         format_duration(progress.seconds)));
  const int simulations = trainer.state().config.evaluation.search.simulations;
  if (!strength.matches.empty()) {
    print_line(fmt::format("With {} simulations a move:", simulations));
    print_matches(strength.players, strength.matches);
    print_line();
  }
  if (strength.alone && strength.searching) {
    print_line(fmt::format("Blunders in {} solved positions: {} alone, {} with {} simulations.\n",
                           strength.alone->positions, percent(strength.alone->blunder_rate()),
                           percent(strength.searching->blunder_rate()), simulations));
  }
  const std::string run = path_word(trainer.folder().path());
  print_line(
      fmt::format("Charts: {}\n\nTry next:", show(trainer.folder().path() / kReportFileName)));
  print_line(fmt::format("  {} play {}", launcher(), run));
  print_line(fmt::format("  {} eval {} --against minimax:10", launcher(), run));
  print_line(fmt::format("  {} export {} --out my-model.safetensors", launcher(), run));
  print_line(fmt::format("  {} train --resume {} --set stop.games={}", launcher(), run,
                         std::max<int64_t>(1000, 3 * progress.games)));
}

int train(const Invocation& call, Trainer& trainer) {
  const RunState& state = trainer.state();
  const Path& folder = trainer.folder().path();
  const int ranks = trainer.cluster().ranks();
  const std::string resume =
      fmt::format("{}{} train --resume {}", ranks > 1 ? fmt::format("mpirun -n {} ", ranks) : "",
                  launcher(), path_word(folder));
  if (state.progress.finished) {
    note("This run has reached its limit. To extend it, raise stop.games or stop.time with --set.");
  } else {
    note(fmt::format("{} {} on {}{} thread{} ({}), in {}",
                     state.progress.rounds > 0 ? "Resuming" : "Training",
                     to_string(state.config.game),
                     ranks > 1 ? fmt::format("{} ranks of ", ranks) : "", trainer.threads(),
                     trainer.threads() == 1 ? "" : "s", trainer.learner().device(), show(folder)));
  }
  bool finished = false;
  try {
    finished =
        trainer.run([&](const Metrics& latest) { show_progress(progress_line(state, latest)); });
  } catch (const RunError& error) {
    const std::vector<Path> checkpoints = trainer.folder().checkpoints();
    if (checkpoints.empty()) throw;
    throw RunError("{}\nthe last good checkpoint, {}, is intact; once that is put right: {}",
                   error.what(), show(checkpoints.back()), resume);
  }
  if (!finished) {
    note(fmt::format("Saved at {} games. To go on:\n  {}", with_commas(state.progress.games),
                     resume));
    if (call.json) print_json(summary_json(trainer));
    return 130;
  }
  const Strength strength = trainer.measure(kClosingMatchFactor * state.config.evaluation.games);
  if (call.json) {
    Json summary = summary_json(trainer);
    summary["matches"] = matches_json(strength.players, strength.matches);
    print_json(summary);
  } else {
    print_summary(trainer, strength);
  }
  return 0;
}

/// A signal handler.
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

int lead(const Invocation& call, const Request& request, Cluster& cluster) {
  const MakeLearner make_learner = call.backends.make_learner;
  std::optional<Config> config;
  if (request.resume.empty()) {
    config = parse_config(read_config_file(request.config_file), show(request.config_file),
                          request.assignments, FileChecks::kAll);
  }
  cluster.all_gather("");  // The others wait until here, so that a bad config is reported once.
  check_ranks_agree(shared_settings(request, config), cluster);
  const Path folder = request.out.empty() ? new_run_folder(request.config_file) : Path(request.out);
  return train(call, config ? *Trainer::start(*config, folder, make_learner, warn, cluster)
                            : *Trainer::resume(request.resume, request.assignments, make_learner,
                                               warn, cluster));
}

int follow(const Invocation& call, const Request& request, Cluster& cluster) {
  cluster.all_gather("");
  return in_context(fmt::format("rank {}", cluster.rank()), [&] {
    std::optional<Config> config;
    if (path_exists(request.config_file) && !is_folder(request.config_file)) {
      config = parse_config(read_config_file(request.config_file), show(request.config_file),
                            request.assignments);
    }
    check_ranks_agree(shared_settings(request, config), cluster);
    return Trainer::join(call.backends.make_learner, cluster)->run([](const Metrics& /*latest*/) {})
               ? 0
               : 130;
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

  // In `train | tee`, Ctrl-C ends the reader first, and that must not end the run before it saves.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  request.assignments = call.assignments(settings);
  Cluster& cluster = call.backends.join_cluster(give_up_on_a_silent_rank);
  int status = 0;
  try {
    status = cluster.is_first() ? lead(call, request, cluster) : follow(call, request, cluster);
  } catch (const std::exception&) {
    status = report_failure();
  }
  cluster.leave(status);
  return status;
}

}  // namespace kalaha
