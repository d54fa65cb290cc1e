#include "cli/invocation.h"

#include "cli/console.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

Invocation::Invocation(Arguments& command_arguments, Backends linked)
    : arguments(command_arguments), backends(std::move(linked)) {
  arguments.option("--rules", "RULES", rules_help(), game_options.switches, parse_switches);
  arguments.option("--pits", "N", "Pits a side, 1 to 7 (6, or as the model or file says)",
                   game_options.pits, between(1, kMaxPits));
  arguments.option("--stones", "N", "Stones a pit, 1 to 12 (4, or as the model or file says)",
                   game_options.stones, between(1, kMaxStonesPerPit));
  arguments.option("--seed", "N", "Decides all that is random", [this](const std::string& text) {
    seed_option = parse_integer(text, 0, INT64_MAX);
  });
  arguments.option("--threads", "N", "Threads to use (auto: all)", threads_option, parse_threads);
  arguments.flag("--json", json, "Print one JSON object a line");
}

void Invocation::add_memory_option() {
  memory = default_memory_budget();
  arguments.option("--memory", "SIZE", "Memory budget for exact play (1536MB)", memory,
                   parse_memory_budget);
}

void Invocation::add_solver_options() {
  arguments.option("--table", "STONES", "Size of the endgame table (chosen to suit the work)",
                   table_stones, between(0, kMaxStones));
  arguments.option(
      "--guide", "AGENT",
      "The network that orders the solver's moves, or none (pretrained, where it pays)",
      [this](const std::string& text) { guide_ = GuideChoice(text); });
  add_memory_option();
}

Game Invocation::game(std::initializer_list<std::vector<DeclaredGame>> sources) const {
  std::vector<DeclaredGame> declared;
  for (const auto& source : sources) declared.insert(declared.end(), source.begin(), source.end());
  std::ranges::copy(guide_.declared_games(), std::back_inserter(declared));
  return choose_game(game_options, declared, warn);
}

ThreadPool& Invocation::pool() {
  const int threads = threads_option.value_or(0);
  return pool_ ? *pool_ : pool_.emplace(threads > 0 ? threads : available_threads());
}

void Invocation::make_room_for(const std::vector<AgentSpec>& specs) {
  int most = 1;
  for (const AgentSpec& spec : specs) most = std::max(most, spec.threads);
  if (threads_option.value_or(0) == 0) threads_option = std::max(1, available_threads() / most);
}

SolverResources Invocation::resources() {
  return {&pool(), memory, table_stones, {cache_folder(), warn, show_progress}, guide_.source()};
}

std::vector<std::string> Invocation::assignments(const std::vector<std::string>& settings) const {
  std::vector<std::string> list;
  if (game_options.switches) list.push_back("game.rules=" + to_string(*game_options.switches));
  if (game_options.pits) list.push_back(fmt::format("game.pits={}", *game_options.pits));
  if (game_options.stones) list.push_back(fmt::format("game.stones={}", *game_options.stones));
  if (seed_option) list.push_back(fmt::format("seed={}", *seed_option));
  if (threads_option)
    list.push_back("threads=" + (*threads_option > 0 ? std::to_string(*threads_option) : "auto"));
  list.insert(list.end(), settings.begin(), settings.end());
  return list;
}

bool Invocation::finishes(const std::function<void()>& work) {
  try {
    if (!was_stopped_) work();
  } catch (const Interrupted&) {
    was_stopped_ = true;
  }
  clear_progress();
  return !was_stopped_;
}

void Invocation::save(const std::function<void()>& write) {
  try {
    write();
  } catch (const RunError&) {
    failed_save_ = std::current_exception();
  }
}

void Invocation::conclude() const {
  if (failed_save_) std::rethrow_exception(failed_save_);
  if (was_stopped_) throw Interrupted();
}

void check_text_output(const Path& path, bool may_replace) {
  check_output_path(path, may_replace);
  constexpr std::array kOthers = {".csv",  ".json", ".jsonl", ".html", ".pdf",
                                  ".xlsx", ".yaml", ".gz",    ".zip"};
  if (std::ranges::count(kOthers, lower(path.extension().string())) > 0)
    warn(fmt::format("{} will hold tab-separated text, whatever its name says", show(path)));
}

}  // namespace kalaha
