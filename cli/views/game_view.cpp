// A game for people to read: moves and results in words.
#include <fmt/format.h>

#include "cli/views/views.h"
#include "env/move_path.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

/// The pits that the further laps of a relay begin in.
std::string laps_text(const Rules& rules, Position before, int pit) {
  std::vector<std::string> pits;
  for (const PathStep& step : path_of(rules, before, pit)) {
    if (step.kind != PathStep::Kind::kRelay) continue;
    pits.push_back(fmt::format("{} {}", step.from < rules.pits() ? "own" : "far",
                               step.from % (rules.pits() + 1) + 1));
  }
  return pits.empty() ? "" : fmt::format(" (and on from {})", join(pits, ", "));
}

}  // namespace

std::string describe_move(const Rules& rules, Position before, int pit) {
  const Outcome outcome = play(rules, before, pit);
  std::string text = fmt::format("pit {}{}", pit + 1, laps_text(rules, before, pit));
  if (outcome.captured > 0) text += ", captures " + counted(outcome.captured, "stone");
  if (outcome.next == Next::kAgain) text += ", ends in the store: an extra turn";
  if (outcome.next == Next::kOver) {
    text += rules.switches().leftovers == Leftovers::kOwner
                ? "; a side is empty, so each player keeps their own stones"
                : "; a side is empty, and its player takes the stones that are left";
  }
  return text;
}

std::string describe_result(const Rules& rules, const GameRecord& record) {
  if (record.forfeited_by >= 0)
    return fmt::format("Forfeited by {}: {}", record.players.at(record.forfeited_by), record.note);
  const Position end = replay(rules, record).back().seen_by(0);
  const int lead = end.store_lead();
  const std::string score = fmt::format("{} {}, {} {}", record.players[0], store_of(end.own),
                                        record.players[1], store_of(end.opponent));
  if (!end.is_over()) return fmt::format("Unfinished: {}.", score);
  if (lead == 0) return fmt::format("Game over: {}. A draw.", score);
  return fmt::format("Game over: {}. A win for {}, by {}.", score, record.players[lead > 0 ? 0 : 1],
                     counted(std::abs(lead), "stone"));
}

}  // namespace kalaha
