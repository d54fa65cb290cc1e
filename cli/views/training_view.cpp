// A training run as the terminal shows it: its progress, and its results.
#include "cli/views/views.h"
#include "support/system/machine.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

/// A path that cannot be taken for an option or for a built-in agent.
std::string path_word(const Path& path) {
  return shell_word(path.has_parent_path() && !path.string().starts_with('-')
                        ? path.string()
                        : "./" + path.string());
}

/// Against the last baseline.
std::string latest_match_text(const Metrics& latest) {
  constexpr std::string_view kPrefix = "match_games/";
  const auto match =
      std::find_if(latest.values.rbegin(), latest.values.rend(),
                   [&](const auto& entry) { return entry.first.starts_with(kPrefix); });
  if (match == latest.values.rend()) return "";
  const std::string name = match->first.substr(kPrefix.size());
  if (const auto forfeits = latest.find("forfeits/" + name))
    return fmt::format(", {} forfeits {}/{}", name, *forfeits, match->second);
  return fmt::format(", {:g}/{} vs {}",
                     std::round(2 * latest.find("score/" + name).value_or(0) * match->second) / 2,
                     match->second, name);
}

Basis basis_of(const Trainer& trainer) {
  return basis_for(trainer.state().config.game, trainer.suite_reach());
}

/// Nothing if that match was not played, or proves nothing.
void print_reference_score(const Trainer& trainer) {
  const Strength& strength = trainer.strength();
  const std::string opponent = reference_label(trainer.state().config);
  for (const Match& match : strength.matches) {
    if (strength.players[match.pairing.opponent].name != opponent || match.forfeits() > 0) continue;
    print_line(fmt::format(
        "It scores {} against {} ({} games; 95% interval {}).\n", percent(match.results.score()),
        opponent, with_commas(match.tally().games()), percent(score_interval(match.results))));
  }
}

std::string blunders_text(const Errors& errors) {
  return fmt::format("{} ({}; 95% interval {}), and {:.3f} stones lost a move",
                     percent(errors.blunder_rate()), with_commas(errors.blunders),
                     percent(errors.blunder_interval()), errors.stones_lost());
}

}  // namespace

std::string resume_command(const Trainer& trainer) {
  const int ranks = trainer.cluster().ranks();
  return fmt::format("{}{} train --resume {}", ranks > 1 ? fmt::format("mpirun -n {} ", ranks) : "",
                     launcher(), path_word(trainer.folder().path()));
}

std::string progress_line(const Trainer& trainer, const Metrics& latest) {
  const RunState& state = trainer.state();
  const Progress& progress = state.progress;
  const double fraction = schedule_fraction(state);
  std::string line = fmt::format("{} games", abbreviate(double(progress.games)));
  if (const auto rate = latest.find("games_per_second"))
    line += fmt::format(" {}/s", abbreviate(*rate));
  if (fraction > 0 && fraction < 1) {
    line += fmt::format(", {} left", format_duration((progress.seconds - progress.origin.seconds) *
                                                     (1 - fraction) / fraction));
  }
  if (const auto policy = latest.find("policy_loss")) {
    line += fmt::format(", loss {:.2f}/{:.1f}", *policy, latest.find("value_loss").value_or(0));
  }
  line += latest_match_text(latest);
  const auto blunders = latest.find("blunder_rate/network");
  if (const auto positions = latest.find("suite_positions"); positions && blunders)
    line +=
        fmt::format(", {}blunders {:.0f}/{}", basis_of(trainer) == Basis::kSuite ? "" : "endgame ",
                    *blunders * *positions, *positions);
  return line;
}

Json summary_json(const Trainer& trainer, bool with_matches) {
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
                  {"ranks", trainer.cluster().ranks()},
                  {"steps", trainer.state().learner.steps},
                  {"parameters", trainer.state().learner.model.weights.size()},
                  {"diverged", trainer.has_diverged()}};
  if (with_matches) {
    summary["basis"] = to_string(basis_of(trainer));
    summary["matches"] = matches_json(trainer.strength().players, trainer.strength().matches);
  }
  if (traffic.bytes_per_step > 0) {
    summary["exchange"] = {{"steps", traffic.steps},
                           {"bytes", traffic.bytes_per_step},
                           {"mean_seconds", traffic.seconds / double(traffic.steps)},
                           {"least_seconds", traffic.least_seconds},
                           {"rounds_out_of_step", traffic.rounds_out_of_step}};
  }
  return summary;
}

void print_summary(const Trainer& trainer) {
  const Strength& strength = trainer.strength();
  const Progress& progress = trainer.state().progress;
  print_line(fmt::format("{} {} games ({} positions, {} simulations, {} learner steps) in {}.\n",
                         trainer.state().learner.steps > 0 ? "Trained on" : "Learned nothing from",
                         with_commas(progress.games), abbreviate(double(progress.positions)),
                         abbreviate(double(progress.simulations)),
                         with_commas(trainer.state().learner.steps),
                         format_duration(progress.seconds)));
  const int simulations = trainer.state().config.evaluation.search.simulations;
  if (basis_of(trainer) == Basis::kMatches) print_reference_score(trainer);
  if (!strength.matches.empty()) {
    print_line(fmt::format("With {} simulations a move:", simulations));
    print_matches(strength.players, strength.matches);
    print_line();
  }
  if (strength.alone) {
    const std::string endgames =
        describe_endgames(trainer.state().config.game, trainer.suite_reach());
    print_line(fmt::format(
        "Blunders in {} solved {}:\n  alone: {}", with_commas(strength.alone->positions),
        endgames.empty() ? "positions" : endgames, blunders_text(*strength.alone)));
    if (strength.searching)
      print_line(fmt::format("  with {} simulations: {}", simulations,
                             blunders_text(*strength.searching)));
    print_line();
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

}  // namespace kalaha
