#include "cli/dispatch.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>

#include "cli/commands/commands.h"
#include "cli/commands/completion.h"
#include "cli/console.h"
#include "cli/failure.h"
#include "cli/signals.h"
#include "support/stop.h"
#include "support/system/instruction_set.h"
#include "support/system/machine.h"
#include "support/text/text.h"
#include "training/cluster/launcher.h"

namespace kalaha {
namespace {

struct Command {
  const char* name;
  int (*run)(Invocation&);
  const char* summary;
  const char* examples;
};

constexpr std::array<Command, 17> kCommands = {{
    {"train", run_train, "Train a network by self-play, or go on with a run",
     "train configs/quick.yaml --out runs/first\ntrain --resume runs/first --set stop.time=10m"},
    {"sweep", run_sweep, "Train every combination of settings over several seeds, for a table",
     "sweep quick --vary selfplay.simulations=8,16,32 --set stop.games=20000 --out "
     "runs/simulations\n"
     "sweep quick alphazero --seeds 5 --out runs/recipes\nsweep configs/sweeps/backup.yaml"},
    {"eval", run_eval, "Measure an agent against baselines, or on solved positions",
     "eval runs/first --against minimax:6 --games 1000\neval runs/first:0 --suite reference "
     "--answers answers.csv\n"
     "eval runs/second --against runs/first --sprt"},
    {"tournament", run_tournament, "Play all against all, with ratings",
     "tournament pretrained minimax:6 mcts:1000 greedy\ntournament configs/tournament.yaml"},
    {"export", run_export,
     "Write a model as a browser game, ONNX or a file of its own; or a run's samples",
     "export pretrained --out kalaha.html\nexport runs/first --out first.onnx\nexport runs/first "
     "--out first.safetensors\nexport runs/first --out samples.csv"},
    {"play", run_play, "Play against an agent in the terminal",
     "play --level 5\nplay runs/first --seat second"},
    {"analyze", run_analyze, "Show an agent's move and its view of each move",
     "analyze 4,4,0,5,5,5,1,4,4,4,4,4,4,0 --agent minimax:10\nanalyze - --agent runs/first --json "
     "< positions.txt\nanalyze --agent pretrained:32 --tree tree.dot"},
    {"solve", run_solve, "Find exact values, or prove a bound",
     "solve --stones 3\nsolve --rules kalah --best-only\nsolve --stones 5 --at-least 1\nsolve "
     "--stones 6 --at-least -10 --state six --time 10m"},
    {"certify", run_certify, "Find the worst result that any opponent can force on an agent",
     "certify minimax:4 --seat first --save line.tsv"},
    {"suite", run_suite, "Write solved positions", "suite --positions 300 --out suite.tsv"},
    {"replay", run_replay, "Show saved games move by move, here or as a web page",
     "replay games.tsv --game 3\nreplay games.tsv --out games.html"},
    {"review", run_review, "Show what each move of a game cost, and where it turned",
     "review games.tsv --game 3\nreview games.tsv --game all\nreview --moves 3,6,2,1 --stones 3"},
    {"report", run_report, "Write the charts or the results table of runs or a sweep",
     "report runs/first runs/second --out compare.html\nreport runs/backup --out table.tex"},
    {"config", run_config, "Print a commented config with every key",
     "config --rules kalah > mine.yaml"},
    {"perft", run_perft, "Count the move sequences of each length", "perft 10 --rules kalah"},
    {"bench", run_bench, "Measure this machine's speed, stage by stage", "bench --json"},
    {"completion", run_completion, "Print a script that completes commands and options in a shell",
     "completion bash > ~/.local/share/bash-completion/completions/kalaha"},
}};

void print_overview() {
  print_line(
      "kalaha: self-play training, exact solving and tournaments for the board game Kalaha\n");
  print_line("Usage: kalaha COMMAND [OPTIONS]\n");
  for (const Command& command : kCommands)
    print_line(fmt::format("  {:<12}{}", command.name, command.summary));
  print_line("\n`kalaha COMMAND --help` gives its options and examples. For example:");
  print_line("  kalaha train configs/quick.yaml");
}

const Command& find_command(const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : kCommands) {
    if (name == command.name) return command;
    names.emplace_back(command.name);
  }
  if (name.starts_with('-'))
    throw InputError("options such as {} go after the command (see kalaha --help)", quote(name));
  throw InputError("unknown command {}; the nearest is {} (see kalaha --help)", quote(name),
                   nearest(name, names));
}

int run_command(std::vector<std::string> words, const Backends& backends) {
  if (words.empty()) throw InputError("no command given (see kalaha --help)");
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    print_overview();
    return 0;
  }
  if (words[0] == "--version") {
    print_line("kalaha " KALAHA_VERSION);
    return 0;
  }
  const Command& command = find_command(words[0]);
  Arguments arguments(command.name, command.summary, command.examples,
                      {words.begin() + 1, words.end()});
  Invocation call(arguments, backends);
  apply_instruction_limit();  // So that a wrong limit is refused before any work.
  const int status = command.run(call);
  call.conclude();
  return status;
}

/// Beside this program in a build folder, and out of the user's path once installed.
Path trainer_path() {
  const Path folder = executable_path().parent_path();
  const Path beside = folder / "kalaha-train";
  return path_exists(beside) ? beside : folder / KALAHA_HELPER_FOLDER / "kalaha-train";
}

/// LibTorch and each library under it have a variable of their own for the newest instructions.
void pass_limit_to_libtorch() {
  if (!has_instruction_limit()) return;
  constexpr std::array kVariables = {"ATEN_CPU_CAPABILITY", "MKL_ENABLE_INSTRUCTIONS",
                                     "ONEDNN_MAX_CPU_ISA", "OPENBLAS_CORETYPE"};
  const std::map<std::string, std::array<const char*, 4>> spellings = {
      {"sse2", {"default", "SSE4_2", "SSE41", "Prescott"}},
      {"sse4", {"default", "SSE4_2", "SSE41", "Nehalem"}},
      {"avx2", {"avx2", "AVX2", "AVX2", "Haswell"}},
      {"avx-vnni", {"avx2", "AVX2_E1", "AVX2_VNNI", "Haswell"}},
      {"avx512", {"avx512", "AVX512", "AVX512_CORE", "SkylakeX"}}};
  const auto found = spellings.find(instruction_set().name);
  for (size_t i = 0; i < kVariables.size() && found != spellings.end(); ++i)
    setenv(kVariables[i], found->second[i], 1);
}

[[noreturn]] void hand_over(const HandOver& need, char** argv, const Backends& backends) {
  if (!can_hand_over(backends))
    throw RunError("cannot {}: {}", need.purpose, why_no_trainer(backends));
  hold_signals_for_exec();
  throw_if_stopped();
  prepare_for_libtorch();
  // MPI's network library spends 0.4 s on hooking the allocator as it loads, needed or not.
  if (!is_one_of_several_ranks()) setenv("UCX_MEM_EVENTS", "no", 0);
  execv(trainer_path().c_str(), argv);
  const std::string reason = system_reason();
  throw RunError("cannot start {}: {}", show(trainer_path()), reason);
}

}  // namespace

std::vector<CommandSyntax> command_syntax() {
  std::vector<CommandSyntax> all;
  for (const Command& command : kCommands) {
    Arguments arguments(command.name, "", "", {});
    arguments.declare_only();
    try {
      Invocation call(arguments, {});
      command.run(call);
    } catch (const HelpShown&) {
      all.push_back({command.name, arguments.option_names()});
    }
  }
  return all;
}

void prepare_for_libtorch() {
  // The libraries under LibTorch size their thread pools as they load. The thread budget is ours.
  for (const char* name : {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
    setenv(name, "1", 1);
  pass_limit_to_libtorch();
}

bool can_hand_over(const Backends& backends) {
  return !backends.host && path_exists(trainer_path());
}

std::string why_no_trainer(const Backends& backends) {
  if (backends.host) return backends.host->why_no_learner;
  if (!KALAHA_BUILT_WITH_TRAINER) return "this build was made without LibTorch";
  return fmt::format(
      "the program kalaha-train, which was built with this one, is neither in {} nor in {}",
      show(executable_path().parent_path()), show(trainer_path().parent_path().lexically_normal()));
}

std::string_view program_version() { return KALAHA_VERSION; }

int dispatch(int argc, char** argv, const Backends& backends) {
  handle_signals();
  try {
    try {
      const int status = run_command({argv + std::min(argc, 1), argv + argc}, backends);
      clear_progress();
      return status;
    } catch (const HandOver& need) {
      hand_over(need, argv, backends);
    }
  } catch (const HelpShown&) {
    return 0;
  } catch (const std::exception&) {
    return report_failure();
  }
}

}  // namespace kalaha
