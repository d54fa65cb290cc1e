#include "evaluation/truth/certify.h"

#include "cli/commands/commands.h"
#include "cli/views/views.h"
#include "env/notation.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

constexpr size_t kFailuresExamined = 1000;

void print_certificate(const Invocation& call, const std::string& name, int seat,
                       const Certificate& certificate) {
  if (call.json) {
    print_json(certificate_json(certificate, !call.was_stopped()));
  } else {
    print_line(fmt::format("Worst result for {} as {} player: {}", name,
                           seat == 0 ? "first" : "second", worst_result(certificate)));
    print_line(fmt::format("{} positions were reached, and it chose a move in {}.",
                           with_commas(certificate.positions), with_commas(certificate.decisions)));
    if (certificate.asked_again > 0) {
      print_line(fmt::format(
          "This holds if the program's move depends on the position alone. It did in {} repeats.",
          with_commas(certificate.asked_again)));
    }
    if (certificate.worst)
      print_line("A game with that result: " + moves_to_string(certificate.line.moves));
  }
  if (certificate.worst || call.was_stopped()) return;
  note(fmt::format("The {}; --{} raises it.", describe_shortfall(certificate),
                   certificate.budget()));
}

}  // namespace

int run_certify(Invocation& call) {
  std::string name;
  std::string save;
  std::string mistakes_path;
  bool force = false;
  CertifySettings settings;
  double seconds = 600;
  Arguments& arguments = call.arguments;
  arguments.required("AGENT", name,
                     "greedy, perfect, minimax with a depth, a network with sims, or exec:PATH");
  arguments.option("--seat", "SEAT", "The agent's seat: first (the default) or second",
                   settings.seat, parse_seat);
  arguments.option("--time", "TIME", "Say `unknown` after this long (10m; none for no limit)",
                   seconds, parse_time_limit);
  arguments.option("--save", "FILE", "Save the game with the worst result", save);
  arguments.option("--mistakes", "FILE",
                   "Write the positions where the agent went wrong, as a suite", mistakes_path);
  arguments.flag("--force", force, "Let --save and --mistakes replace files");
  call.add_memory_option();
  arguments.parse();

  for (const std::string& path : {save, mistakes_path}) {
    if (!path.empty()) check_text_output(path, force);
  }
  const AgentSpec spec = parse_agent(name);
  const Game game = call.game({games_declared_by({spec})});
  settings.failures_wanted = mistakes_path.empty() ? 0 : kFailuresExamined;
  settings.progress = show_progress;
  const auto in_time = [&](const auto& work) {
    return call.keep([&] { return kept_within(Deadline(seconds), work); });
  };
  const Certificate certificate =
      in_time([&] { return certify(game, spec, settings, call.resources()); });
  if (!save.empty() && certificate.worst)
    call.save([&] { write_atomically(save, {format_games(game, {&certificate.line, 1})}); });
  print_certificate(call, spec.label, settings.seat, certificate);
  if (mistakes_path.empty() || call.was_stopped()) return 0;

  GrowingSolver solver(game.rules, call.resources(), game.total_stones());
  show_progress("solving the lines that were not won");
  bool examined_all = false;
  const Suite mistakes = in_time([&] {
    Suite found = find_mistakes(certificate.failures, settings.seat, solver, call.pool());
    examined_all = true;
    return found;
  });
  write_atomically(mistakes_path, {format_suite(game, mistakes, "Blunders found by certify.")});
  note(fmt::format("Wrote {} positions to {}, from {}{} lines that were not won.", mistakes.size(),
                   show(mistakes_path), examined_all ? "" : "as many as there was time for of the ",
                   certificate.failures.size()));
  return 0;
}

}  // namespace kalaha
