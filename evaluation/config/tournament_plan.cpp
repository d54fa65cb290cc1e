#include "evaluation/config/tournament_plan.h"

#include "evaluation/matches/match.h"
#include "evaluation/matches/openings.h"
#include "support/config/settings.h"
#include "support/config/yaml_tree.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

Field optional_count(std::optional<int>& value, int most) {
  return or_word("auto", value,
                 scalar_field(
                     fmt::format("integer, 1 to {}", most),
                     [&value, most](std::string_view text) { value = parse_int(text, 1, most); },
                     [&value] { return std::to_string(value.value_or(0)); }));
}

Settings settings_of(TournamentPlan& plan) {
  std::optional<Switches>& switches = plan.game.switches;
  const Field rules = scalar_field(
      "a preset or switches",
      [&switches](std::string_view text) { switches = parse_switches(text); },
      [&switches] { return to_string(switches.value_or(Switches())); });
  Settings settings({
      {"agents", "[]", list_field(plan.agents, "list of agents"),
       "Who plays. The last is rated 0."},
      {"format", "round-robin", choice_field(plan.format, {"round-robin", "gauntlet"}),
       "All against all, or the first against the rest."},
      {"checkpoints", "latest", choice_field(plan.all_checkpoints, {"latest", "all"}),
       "Whether a run folder enters its latest model or every checkpoint."},
      {"games", "200", integer_field(plan.games, 1, kMaxMatchGames), "Games for each pairing."},
      {"openings", "random:4", text_field(plan.openings, "random:N, balanced, start, a file"),
       "Where the games start."},
      {"save", "none", or_word("none", plan.save, text_field(plan.save, "a path")),
       "A file to save the games in."},
      {"seed", "1", integer_field(plan.seed, 0, INT64_MAX),
       "Decides the openings and all random moves."},
      {"threads", "auto",
       or_word("auto", plan.threads, integer_field(plan.threads, 1, kMaxThreads)),
       "Threads to play on."},
      {"game.rules", "auto", or_word("auto", switches, rules),
       "The rules; auto follows the models."},
      {"game.pits", "auto", optional_count(plan.game.pits, kMaxPits), "Pits a side."},
      {"game.stones", "auto", optional_count(plan.game.stones, kMaxStonesPerPit), "Stones a pit."},
  });
  settings.set_defaults();
  return settings;
}

}  // namespace

TournamentPlan default_tournament() {
  TournamentPlan plan;
  settings_of(plan);
  return plan;
}

TournamentPlan parse_tournament(std::string_view bytes, const std::string& file_name) {
  TournamentPlan plan;
  Settings settings = settings_of(plan);
  settings.read_yaml(parse_yaml(bytes, file_name), file_name);
  for (const std::string& agent : plan.agents)
    settings.check("agents", [&] { parse_agent(agent); });
  settings.check("openings", [&] { parse_openings(plan.openings); });
  settings.finish();
  return plan;
}

std::string tournament_reference() {
  TournamentPlan plan;
  return settings_of(plan).to_markdown();
}

std::vector<AgentSpec> entrants_of(const TournamentPlan& plan, ListCheckpoints checkpoints_in) {
  std::vector<AgentSpec> entrants;
  for (const AgentSpec& named : parse_agents(plan.agents)) {
    const bool expands = plan.all_checkpoints && named.kind == AgentKind::kModel;
    const std::vector<Path> checkpoints =
        expands ? checkpoints_in(named.path) : std::vector<Path>();
    if (checkpoints.empty()) entrants.push_back(named);
    for (const Path& checkpoint : checkpoints) {
      AgentSpec& entrant = entrants.emplace_back(named);
      entrant.model = std::make_shared<Model>(load_model(checkpoint));
      entrant.label = fmt::format("{}@{}", named.label, entrant.model->games);
    }
  }
  make_labels_distinct(entrants);
  if (entrants.size() < 2 || entrants.size() > kMaxEntrants) {
    throw InputError("a tournament needs 2 to {} agents, and this has {}", kMaxEntrants,
                     entrants.size());
  }
  return entrants;
}

}  // namespace kalaha
