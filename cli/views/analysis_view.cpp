// An agent's view of a position, as a table.
#include "cli/views/views.h"
#include "env/notation.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

std::string value_text(std::optional<double> value) {
  if (!value) return "-";
  return *value == std::floor(*value) ? fmt::format("{:+}", std::lround(*value))
                                      : fmt::format("{:+.2f}", *value);
}

std::string share_text(std::optional<double> share) {
  return fmt::format("{:.1f}%", 100 * share.value_or(0));
}

/// Such as `3 6 | 2 | 5 1`, with a bar where the other player takes over.
std::string line_text(const Rules& rules, Position position, const std::vector<int>& line) {
  std::vector<std::string> parts;
  Next next = Next::kAgain;
  for (const int pit : line) {
    if (next == Next::kTurn) parts.emplace_back("|");
    parts.push_back(std::to_string(pit + 1));
    const Outcome outcome = play(rules, position, pit);
    position = outcome.after;
    next = outcome.next;
  }
  return join(parts, " ");
}

}  // namespace

void print_analysis(const Game& game, Position position, const Analysis& analysis) {
  const Rules& rules = game.rules;
  const int move = analysis.move;
  const bool own_view = is_own_view(analysis);
  const auto view = [&](const char* name, std::optional<double> value) {
    if (!value) return std::string();
    return fmt::format(", {}{}{} {}", own_view ? "the network's " : "", name,
                       own_view ? " of this position" : "", value_text(value));
  };
  print_line(fmt::format("{}: {}{}{} ({})", to_string(rules, position),
                         move == kNoMove ? "the game is over" : fmt::format("pit {}", move + 1),
                         view("value", analysis.value), view("outcome", analysis.outcome),
                         to_string(game)));
  if (move == kNoMove) return;
  std::vector<std::vector<std::string>> rows(legal_moves(position).size() + 1);
  std::string alignment;
  const auto column = [&](const char* heading, char side,
                          const std::function<std::string(int)>& cell) {
    alignment += side;
    rows[0].emplace_back(heading);
    for (int pit = 0, row = 1; pit < rules.pits(); ++pit) {
      if (legal_moves(position).contains(pit)) rows[row++].push_back(cell(pit));
    }
  };
  column("", 'l', [&](int pit) { return pit == move ? "*" : ""; });
  column("pit", 'r', [](int pit) { return std::to_string(pit + 1); });
  if (analysis.value || !analysis.outcome)
    column(own_view ? "value after it" : "value", 'r',
           [&](int pit) { return value_text(analysis.move_values[pit]); });
  if (analysis.outcome)
    column(own_view ? "outcome after it" : "outcome", 'r',
           [&](int pit) { return value_text(analysis.move_outcomes[pit]); });
  if (analysis.priors[move])
    column("prior", 'r', [&](int pit) { return share_text(analysis.priors[pit]); });
  if (analysis.visits[move])
    column("visits", 'r',
           [&](int pit) { return std::to_string(analysis.visits[pit].value_or(0)); });
  if (analysis.probabilities[move])
    column("probability", 'r', [&](int pit) { return share_text(analysis.probabilities[pit]); });
  column("next", 'l', [&](int pit) { return to_string(play(rules, position, pit).next); });
  column("after", 'l', [&](int pit) { return to_string(rules, play(rules, position, pit).after); });
  print_table(rows, alignment);
  if (analysis.line.size() > 1)
    print_line("  It expects: " + line_text(rules, position, analysis.line));
  if (analysis.doubt) {
    print_line(fmt::format("  Doubt: the network expects its own {} to be off by {:.2f}{}",
                           analysis.outcome ? "outcome" : "value", *analysis.doubt,
                           analysis.outcome ? "" : " stones"));
  }
}

}  // namespace kalaha
