#include "evaluation/certify.h"

#include "agents/player_factory.h"
#include "cli/commands/commands.h"
#include "cli/json.h"
#include "env/notation.h"
#include "support/text.h"

namespace kalaha {
namespace {

constexpr size_t kFailuresExamined = 1000;

void print_certificate(const Invocation& call, const std::string& name, int seat,
                       const Certificate& certificate) {
  const std::string worst =
      certificate.worst ? std::array{"loss", "draw", "win"}.at(*certificate.worst + 1) : "unknown";
  if (call.json) {
    Json line = certificate.worst ? Json::array() : Json();
    for (const int pit : certificate.line.moves) line.push_back(pit + 1);
    print_json({{"worst", worst},
                {"positions", certificate.positions},
                {"decisions", certificate.decisions},
                {"line", line}});
  } else {
    print_line(fmt::format("Worst result for {} as {} player: {}", name,
                           seat == 0 ? "first" : "second", worst));
    print_line(fmt::format("{} positions were reached, and it chose a move in {}.",
                           with_commas(certificate.positions), with_commas(certificate.decisions)));
    if (certificate.worst)
      print_line("A game with that result: " + moves_to_string(certificate.line.moves));
  }
  if (!certificate.worst)
    note(fmt::format("The {0} budget ran out with {1} positions still to follow; --{0} raises it.",
                     certificate.exhausted, with_commas(certificate.open)));
}

}  // namespace

int run_certify(Invocation& call) {
  std::string name;
  std::string save;
  std::string mistakes_path;
  bool force = false;
  CertifySettings settings;
  settings.seconds = 600;
  Arguments& arguments = call.arguments;
  arguments.required("AGENT", name,
                     "greedy, perfect, minimax with a depth, or a network with sims");
  arguments.option("--seat", "SEAT", "The agent's seat: first (the default) or second",
                   [&](const std::string& text) {
                     settings.seat = int(parse_choice(text, {"first", "second"}));
                   });
  arguments.option("--time", "TIME", "Say `unknown` after this long (10m; none for no limit)",
                   [&](const std::string& text) {
                     settings.seconds = text == "none" ? 0 : parse_duration(text);
                   });
  arguments.option("--save", "FILE", "Save the game with the worst result", save);
  arguments.option("--mistakes", "FILE",
                   "Write the positions where the agent went wrong, as a suite", mistakes_path);
  arguments.flag("--force", force, "Let --save and --mistakes replace files");
  call.add_memory_option();
  arguments.parse();

  for (const std::string& path : {save, mistakes_path}) {
    if (!path.empty()) check_output_path(path, force);
  }
  const AgentSpec spec = parse_agent(name);
  const Game game = call.game({carriers_of({spec})});
  Certificate certificate;
  {
    // The solver of `perfect` takes half of the budget, and a network's table what it needs.
    SolverResources resources = call.resources();
    if (spec.kind == AgentKind::kPerfect) resources.memory /= 2;
    const Player player = PlayerFactory(game, resources).prepare(spec);
    settings.memory = resources.memory - (player.table ? player.table->bytes() : 0);
    settings.failures_wanted = mistakes_path.empty() ? 0 : kFailuresExamined;
    settings.progress = show_progress;
    certificate = certify(game, player, settings, call.pool());
  }
  print_certificate(call, spec.label, settings.seat, certificate);
  if (!save.empty() && certificate.worst)
    write_atomically(save, {format_games(game, {&certificate.line, 1})});
  if (mistakes_path.empty()) return 0;

  const auto solver = make_solver(game.rules, game.total_stones(), call.resources());
  const Suite mistakes =
      find_mistakes(certificate.failures, settings.seat, *solver, settings.seconds, call.pool());
  write_atomically(mistakes_path, {format_suite(game, mistakes, "Blunders found by certify.")});
  note(fmt::format("Wrote {} positions to {}, from {} lines that were not won.", mistakes.size(),
                   show(mistakes_path), certificate.failures.size()));
  return 0;
}

}  // namespace kalaha
