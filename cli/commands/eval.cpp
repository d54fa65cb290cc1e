#include "agents/naming/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/commands/shared/match_request.h"
#include "cli/views/views.h"
#include "env/notation.h"
#include "evaluation/truth/coverage.h"
#include "evaluation/truth/reference_suite.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr int kDefaultGames = 200;
constexpr int kDefaultSprtGames = 20'000;

Sprt parse_sprt_bounds(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ",");
  if (parts.size() != 2) throw InputError("expected two numbers such as 0,30, got {}", quote(text));
  const Sprt sprt = {parse_real(parts[0], -500, 500), parse_real(parts[1], -500, 500)};
  if (sprt.elo0 >= sprt.elo1) throw InputError("the first bound must be below the second");
  return sprt;
}

void print_suite(const Rules& rules, const SuiteScore& score) {
  std::vector<std::vector<std::string>> rows = {
      {"stones in play", "positions", "blunders", "rate", "95% interval", "stones lost a move"}};
  const auto add_row = [&](const std::string& label, const Errors& errors) {
    rows.push_back({label, with_commas(errors.positions), with_commas(errors.blunders),
                    percent(errors.blunder_rate()), percent(errors.blunder_interval()),
                    fmt::format("{:.3f}", errors.stones_lost())});
  };
  for (const auto& [phase, errors] : score.by_phase)
    add_row(fmt::format("{} to {}", phase.fewest, phase.most), errors);
  add_row("all", score.total);
  print_table(rows, "lrrrlr");
  if (score.blunders.empty()) return;

  print_line("\nThe worst blunders:");
  rows = {{"position", "played", "its value", "best value"}};
  for (const Answer& mistake : score.worst()) {
    rows.push_back({to_string(rules, mistake.solved.position),
                    fmt::format("pit {}", mistake.move + 1),
                    fmt::format("{:+}", mistake.solved.values[mistake.move]),
                    fmt::format("{:+}", mistake.solved.best_value())});
  }
  print_table(rows, "llrr");
}

void report_sprt(const Sprt& sprt, const std::vector<Player>& players,
                 const std::vector<Match>& matches, Json* list) {
  for (size_t i = 0; i < matches.size(); ++i) {
    const auto verdict = static_cast<size_t>(sprt.verdict(matches[i].results));
    const double ratio = sprt.log_likelihood_ratio(matches[i].results);
    if (list != nullptr) {
      (*list)[i]["sprt"] = {
          {"verdict", std::array{"undecided", "stronger", "not-stronger"}[verdict]},
          {"llr", json_number(ratio)},
          {"threshold", json_number(sprt.threshold())},
          {"elo0", sprt.elo0},
          {"elo1", sprt.elo1}};
      continue;
    }
    print_line(fmt::format(
        "Sequential test: {} {} {} (log-likelihood ratio {:.2f}, limits ±{:.2f}; "
        "normalised Elo {} or {}{}).",
        players[0].name,
        std::array{"is not yet decided against", "is stronger than",
                   "is not stronger than"}[verdict],
        players[matches[i].pairing.opponent].name, ratio, sprt.threshold(), sprt.elo0, sprt.elo1,
        matches[i].forfeits() > 0 ? fmt::format("; {} games were forfeits", matches[i].forfeits())
                                  : ""));
  }
}

}  // namespace

int run_eval(Invocation& call) {
  std::string agent;
  std::vector<std::string> names;
  std::string openings;
  std::string suite_path;
  std::string answers_path;
  MatchRequest request;
  bool sequential = false;
  bool force = false;
  Arguments& arguments = call.arguments;
  arguments.required("AGENT", agent,
                     "A model, checkpoint or run folder, or a built-in agent such as minimax:6");
  arguments.repeatable("--against", "AGENT", "An opponent (minimax at depths 2, 4, 6 and 8)",
                       names);
  arguments.option("--games", "N", "Games against each opponent (200; with --sprt, at most 20000)",
                   request.games, between(1, kMaxMatchGames));
  arguments.option("--openings", "KIND",
                   "random:N, balanced, start, or a file of positions (random:4)", openings);
  arguments.flag("--sprt", sequential,
                 "Stop as soon as it is clear whether the agent is the stronger");
  arguments.option("--sprt-bounds", "A,B",
                   "The two normalised Elo leads that the test decides between (0,30)",
                   request.sprt, parse_sprt_bounds);
  arguments.option("--suite", "FILE",
                   "Count blunders on these solved positions; `reference` is the game's own suite",
                   suite_path);
  arguments.option("--answers", "FILE", "Write every answer on the suite, as CSV", answers_path);
  arguments.option("--save", "FILE", "Save the games", request.save);
  arguments.flag("--force", force, "Let --save and --answers replace files");
  call.add_memory_option();
  arguments.parse();

  if (!answers_path.empty()) {
    if (suite_path.empty()) throw InputError("--answers needs a suite, such as --suite reference");
    output_format(answers_path, {".csv"});
    check_output_path(answers_path, force);
  }
  if (sequential && !request.sprt) request.sprt = Sprt();
  const bool wants_games =
      suite_path.empty() || request.games > 0 || request.sprt || !request.save.empty();
  if (names.empty() && wants_games) names = {"minimax:2", "minimax:4", "minimax:6", "minimax:8"};
  if (request.games == 0) request.games = request.sprt ? kDefaultSprtGames : kDefaultGames;
  if (!request.save.empty()) check_text_output(request.save, force);
  names.insert(names.begin(), agent);
  const std::vector<AgentSpec> specs = parse_agents(names);
  call.make_room_for(specs);
  // After the agents, which may hand the command over, since a pipe can be read only once.
  if (!openings.empty())
    request.openings = in_context("--openings", [&] { return parse_openings(openings); });
  const SuiteChoice choice = suite_path.empty() ? SuiteChoice() : SuiteChoice(suite_path);
  const Game game = call.game(
      {choice.declared_games(), request.openings.file.declared_games(), games_declared_by(specs)});
  const Suite suite = choice.load(game, call.resources());
  const std::vector<Player> players = PlayerFactory(game, call.resources()).prepare(specs);

  Json result = {{"game", to_string(game)}, {"matches", Json::array()}};
  if (!call.json) print_line(fmt::format("{} ({})", players[0].name, to_string(game)));
  if (players.size() > 1) {
    const std::vector<Match> matches =
        run_matches(call, game, players, first_against_rest(int(players.size())), request);
    result["matches"] = matches_json(players, matches);
    if (!call.json) print_matches(players, matches);
    if (request.sprt)
      report_sprt(*request.sprt, players, matches, call.json ? &result["matches"] : nullptr);
  }
  const SuiteScore score = call.keep([&] {
    return suite.empty()
               ? SuiteScore()
               : score_suite(suite, players[0], call.seed(), call.pool(), warn, show_progress);
  });
  if (score.total.positions > 0) {
    if (!answers_path.empty())
      call.save([&] { write_atomically(answers_path, {answers_csv(game, score)}); });
    if (score.total.positions < std::ssize(suite))
      note(fmt::format("Stopped early: {} of {} positions were answered.", score.total.positions,
                       suite.size()));
    result["suite"] = suite_json(game.rules, score);
    if (!call.json) print_suite(game.rules, score);
    if (const std::string endgames = describe_endgames(game, reach_of(suite));
        !call.json && !endgames.empty())
      print_line(fmt::format("\nThese are only {}. A match measures the whole game.", endgames));
  }
  result["finished"] = !call.was_stopped();
  if (call.json) print_json(result);
  return 0;
}

}  // namespace kalaha
