#include "agents/naming/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/commands/shared/match_request.h"
#include "cli/views/views.h"
#include "evaluation/config/tournament_plan.h"
#include "support/config/yaml_tree.h"
#include "support/text/text.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

TournamentPlan plan_from(const std::vector<std::string>& agents) {
  const std::string extension = lower(Path(agents[0]).extension().string());
  if (agents.size() == 1 && (extension == ".yaml" || extension == ".yml")) {
    return parse_tournament(read_file(agents[0], kMaxYamlBytes), show(agents[0]));
  }
  TournamentPlan plan = default_tournament();
  plan.agents = agents;
  return plan;
}

/// What the command line left open, the file decides.
void adopt_shared_options(const TournamentPlan& plan, Invocation& call) {
  GameOptions& game = call.game_options;
  if (!game.switches) game.switches = plan.game.switches;
  if (!game.pits) game.pits = plan.game.pits;
  if (!game.stones) game.stones = plan.game.stones;
  if (!call.seed_option) call.seed_option = plan.seed;
  if (!call.threads_option) call.threads_option = plan.threads;
}

}  // namespace

int run_tournament(Invocation& call) {
  std::vector<std::string> agents;
  std::string openings;
  MatchRequest request;
  bool gauntlet = false;
  bool checkpoints = false;
  bool force = false;
  Arguments& arguments = call.arguments;
  arguments.one_or_more("AGENT", agents,
                        "Two or more agents, of which the last is rated 0; or one FILE.yaml");
  arguments.option("--games", "N", "Games for each pairing (200)", request.games,
                   between(1, kMaxMatchGames));
  arguments.option("--openings", "KIND",
                   "random:N, balanced, start, or a file of positions (random:4)", openings);
  arguments.flag("--gauntlet", gauntlet, "Play only the first agent against the rest");
  arguments.flag("--checkpoints", checkpoints, "Enter every checkpoint of each run folder");
  arguments.option("--save", "FILE", "Save the games", request.save);
  arguments.flag("--force", force, "Let --save replace a file");
  call.add_memory_option();
  arguments.parse();

  TournamentPlan plan = plan_from(agents);
  adopt_shared_options(plan, call);
  plan.all_checkpoints = plan.all_checkpoints || checkpoints;
  gauntlet = gauntlet || plan.format == TournamentFormat::kGauntlet;
  if (request.games == 0) request.games = plan.games;
  if (request.save.empty()) request.save = plan.save;
  if (!request.save.empty()) check_text_output(request.save, force);
  const std::vector<AgentSpec> specs = entrants_of(plan, checkpoints_in);
  call.make_room_for(specs);
  request.openings = parse_openings(openings.empty() ? plan.openings : openings);
  const Game game = call.game({request.openings.file.declared_games(), games_declared_by(specs)});
  const std::vector<Player> players = PlayerFactory(game, call.resources()).prepare(specs);

  const int count = static_cast<int>(players.size());
  const std::vector<Match> matches = run_matches(
      call, game, players, gauntlet ? first_against_rest(count) : all_against_all(count), request);
  if (call.json) {
    print_json({{"game", to_string(game)},
                {"ratings", ratings_json(players, matches)},
                {"matches", matches_json(players, matches)},
                {"finished", !call.was_stopped()}});
    return 0;
  }
  print_line(fmt::format("Tournament ({})", to_string(game)));
  print_standings(players, matches);
  return 0;
}

}  // namespace kalaha
