#include "experiments/sweeps/sweep.h"

#include <csignal>

#include "cli/commands/commands.h"
#include "cli/dispatch.h"
#include "cli/views/views.h"
#include "experiments/results/results_table.h"
#include "support/config/yaml_tree.h"
#include "support/mapped.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "training/config_file.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

/// Reads each file once, since it may be a pipe.
class ConfigTexts {
 public:
  const std::string& of(const std::string& name) {
    const bool is_beside = !path_exists(name) && path_exists(beside / name);
    if (!texts_.contains(name))
      texts_[name] = read_config_file(is_beside ? (beside / name).string() : name, note);
    return texts_[name];
  }

  Path beside;  ///< The folder of a sweep's file, where its configs may lie too.

 private:
  std::map<std::string, std::string> texts_;
};

SweepRequest request_from(const std::vector<std::string>& names, ConfigTexts& texts) {
  for (const std::string& name : names) {
    if (parse_yaml(texts.of(name), show(name)).kind == YamlNode::Kind::kEmpty)
      warn(fmt::format("{} is empty, so it stands for a config of the defaults", show(name)));
    if (!is_sweep_file(texts.of(name), show(name))) continue;
    if (names.size() > 1)
      throw InputError("{} is a sweep, and no config, so it must be the only file", show(name));
    texts.beside = Path(name).parent_path();
    return parse_sweep_file(texts.of(name), show(name));
  }
  SweepRequest request;
  request.configs = names;
  return request;
}

ResumeCommand resume_command_of(const CommandLine& program) {
  return [program](const Path& run, int threads) {
    CommandLine line = program;
    line.insert(line.end(),
                {"train", "--resume=" + run.string(), fmt::format("--threads={}", threads)});
    return line;
  };
}

void announce(const SweepFolder& folder, const std::vector<Stage>& stages) {
  const SweepPlan& plan = folder.plan();

  note(fmt::format("Sweeping {} with {}, in {}", counted(std::ssize(plan.rows), "row"),
                   counted(plan.seeds, "seed"), show(folder.path())));
  for (const Stage& stage : stages) {
    note(fmt::format("  {} with a limit in {}, {} at a time",
                     counted(std::ssize(stage.rows) * plan.seeds, "run"),
                     stage.is_timed ? "time" : "games", stage.jobs));
  }
}

int report_sweep(Invocation& call, const SweepFolder& folder) {
  const Comparison comparison = folder.publish(call.pool(), warn);
  const auto runs_that_are = [&](Ending status) {
    return std::ranges::count(comparison.runs, status, &ReportedRun::status);
  };
  const auto open = runs_that_are(Ending::kUnfinished);
  const auto failed = runs_that_are(Ending::kFailed);
  const Path report = folder.path() / kReportFileName;
  if (call.json) {
    print_json({{"sweep", folder.path().string()},
                {"report", report.string()},
                {"finished", open == 0},
                {"rows", json_of(results_of(comparison))}});
  } else {
    print_results(results_of(comparison));
    print_line(fmt::format("Charts: {}\nTables: results.csv, results.md and results.tex, beside it",
                           show(report)));
  }
  if (open > 0) {
    const char* reason = call.was_stopped() ? " The same command goes on."
                         : job_array()      ? " Other tasks have them."
                                            : "";
    note(fmt::format("{} of {} runs are unfinished.{}", open, comparison.runs.size(), reason));
  }
  if (failed == 0 || call.was_stopped()) return 0;
  throw RunError("{} of {} runs failed; the same command tries them again", failed,
                 comparison.runs.size());
}

}  // namespace

int run_sweep(Invocation& call) {
  std::vector<std::string> names;
  std::vector<std::string> varied;
  std::vector<std::string> settings;
  std::optional<int> seeds;
  std::optional<int> jobs;
  std::string out;
  Arguments& arguments = call.arguments;
  arguments.one_or_more("CONFIG", names,
                        "Configs, or shipped ones such as `quick`; or one sweep as a YAML file");
  arguments.repeatable("--vary", "KEY=A,B", "Train with each of these values", varied);
  arguments.option("--seeds", "N", "Runs for each combination, counting up from its seed (3)",
                   seeds, between(1, kMostSweepRuns));
  arguments.repeatable("--set", "KEY=VALUE", "Override a key in all runs", settings);
  arguments.option("--out", "DIR", "The sweep's folder; run again, it goes on where it stopped",
                   out);
  arguments.option("--jobs", "N",
                   "Runs at once, which share --threads (auto: one a core, or one if timed)", jobs,
                   parse_threads);
  arguments.parse();
  // Only LibTorch knows of a GPU, and can judge every type of network.
  const MakeLearner& make_learner = call.backends.make_learner;
  if (make_learner == nullptr && can_hand_over(call.backends)) throw HandOver();

  ConfigTexts texts;
  SweepRequest request = request_from(names, texts);
  request.seeds = seeds.value_or(request.seeds);
  if (!out.empty()) request.out = out;
  // Here --threads is for all runs together, and the key of that name for each.
  const std::optional<int> threads = std::exchange(call.threads_option, std::nullopt);
  GivenSettings set;
  for (const std::string& text : call.assignments(settings)) {
    const GivenSetting setting = parse_setting(text, "--set");
    std::erase_if(set, [&](const GivenSetting& earlier) { return earlier.key == setting.key; });
    set.push_back(setting);
  }
  call.threads_option = threads;
  const auto parse = [](const std::string& text) { return parse_varied(text, "--vary"); };
  override_with(request, set, mapped(varied, parse));

  SweepPlan plan = plan_sweep(request, [&](const std::string& name) { return texts.of(name); });
  if (request.out.empty()) throw InputError("--out DIR is required (see kalaha sweep --help)");
  check_keys_have_effect(plan);
  if (make_learner == nullptr) throw HandOver();  // It says why there is no trainer.
  settle_on_this_machine(plan, make_learner);
  // Now, in case the program is built again meanwhile.
  const CommandLine program =
      call.backends.host ? call.backends.host->command : CommandLine{executable_path()};
  const std::optional<JobArray> array = job_array();
  SweepFolder folder(request.out, std::move(plan), note);
  const Capacity capacity = {std::min(call.pool().size(), available_threads()), available_memory(),
                             jobs.value_or(request.jobs), array ? array->tasks : 1};
  const SweepWorker worker = {schedule(folder.plan(), capacity),
                              resume_command_of(program),
                              call.resources(),
                              array,
                              note,
                              show_progress};

  // A sweep outlives whoever reads its progress.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  keep_children_out_of_the_job();
  announce(folder, worker.stages);
  call.finishes([&] { work_through(folder, worker); });
  return report_sweep(call, folder);
}

}  // namespace kalaha
