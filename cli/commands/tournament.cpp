#include <numeric>

#include "agents/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/match_view.h"
#include "evaluation/ratings.h"
#include "evaluation/tournament_plan.h"
#include "support/config/yaml_tree.h"
#include "support/numbers.h"
#include "support/text.h"
#include "training/storage/run_folder.h"

namespace kalaha {
namespace {

/// One player's results over all of its matches.
struct Standing {
  int player = 0;
  Rating rating;
  std::array<Tally, 2> by_seat;
  Conduct conduct;

  double score(int seat) const { return by_seat[seat].points() / by_seat[seat].games(); }
};

/// Best first.
std::vector<Standing> standings_of(int players, const std::vector<Match>& matches) {
  const std::vector<Rating> ratings = rate_players(players, matches);
  std::vector<Standing> standings;
  standings.reserve(players);
  for (int player = 0; player < players; ++player)
    standings.push_back({player, ratings[player], {}, {}});
  for (const Match& match : matches) {
    Standing& agent = standings[match.pairing.agent];
    Standing& opponent = standings[match.pairing.opponent];
    for (int seat = 0; seat < 2; ++seat) {
      const Tally tally = match.by_seat[seat];
      agent.by_seat[seat] = agent.by_seat[seat] + tally;
      opponent.by_seat[1 - seat] =
          opponent.by_seat[1 - seat] + Tally{tally.losses, tally.draws, tally.wins};
    }
    agent.conduct += match.conduct[0];
    opponent.conduct += match.conduct[1];
  }
  std::stable_sort(standings.begin(), standings.end(), [](const Standing& a, const Standing& b) {
    return a.rating.elo > b.rating.elo;
  });
  return standings;
}

void print_standings(const std::vector<Player>& players, const std::vector<Standing>& standings) {
  std::vector<std::vector<std::string>> rows = {{"", "agent", "Elo", "95% interval", "games",
                                                 "score", "as first", "as second", "time a move"}};
  for (const Standing& standing : standings) {
    const Tally total = standing.by_seat[0] + standing.by_seat[1];
    const bool anchor = standing.player + 1 == std::ssize(players);
    rows.push_back({std::to_string(rows.size()), players[standing.player].name,
                    elo_text(standing.rating),
                    anchor ? "the anchor" : interval_text(standing.rating),
                    with_commas(total.games()), percent(total.points() / total.games()),
                    percent(standing.score(0)), percent(standing.score(1)),
                    format_duration(standing.conduct.seconds /
                                    double(std::max<int64_t>(standing.conduct.moves, 1)))});
  }
  print_table(rows, "rlrlrrrrr");
}

void print_cross_table(const std::vector<Player>& players, const std::vector<Standing>& standings,
                       const std::vector<Match>& matches) {
  std::vector<std::vector<std::string>> rows(players.size() + 1,
                                             std::vector<std::string>(players.size() + 2, "-"));
  std::vector<size_t> rank(players.size());
  rows[0][0] = rows[0][1] = "";
  for (size_t i = 1; i <= standings.size(); ++i) {
    rank[standings[i - 1].player] = i;
    rows[0][i + 1] = rows[i][0] = std::to_string(i);
    rows[i][1] = players[standings[i - 1].player].name;
  }
  for (const Match& match : matches) {
    rows[rank[match.pairing.agent]][rank[match.pairing.opponent] + 1] =
        percent(match.results.score());
    rows[rank[match.pairing.opponent]][rank[match.pairing.agent] + 1] =
        percent(1 - match.results.score());
  }
  print_line("\nThe row's score against the column:");
  print_table(rows, "rl" + std::string(players.size(), 'r'));
}

Json ratings_json(const std::vector<Player>& players, const std::vector<Standing>& standings) {
  Json list = Json::array();
  for (const Standing& standing : standings) {
    Json object = {{"agent", players[standing.player].name}};
    add_rating(standing.rating, object);
    object["score_as_first"] = standing.score(0);
    object["score_as_second"] = standing.score(1);
    list.push_back(object);
  }
  return list;
}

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
  arguments.option("--games", "N", "Games for each pairing (200)", [&](const std::string& text) {
    request.games = parse_int(text, 1, kMaxMatchGames);
  });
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
  if (!request.save.empty()) check_output_path(request.save, force);
  request.openings = parse_openings(openings.empty() ? plan.openings : openings);
  const std::vector<AgentSpec> specs = entrants_of(plan, checkpoints_in);
  const Game game = call.game({request.openings.file.carriers(), carriers_of(specs)});
  const std::vector<Player> players = PlayerFactory(game, call.resources()).prepare(specs);

  const int count = static_cast<int>(players.size());
  const std::vector<Match> matches = hold_matches(
      call, game, players, gauntlet ? first_against_rest(count) : all_against_all(count), request);
  const std::vector<Standing> standings = standings_of(count, matches);
  if (call.json) {
    print_json({{"game", to_string(game)},
                {"ratings", ratings_json(players, standings)},
                {"matches", matches_json(players, matches)}});
    return 0;
  }
  print_line(fmt::format("Tournament ({})", to_string(game)));
  print_standings(players, standings);
  print_cross_table(players, standings, matches);
  return 0;
}

}  // namespace kalaha
