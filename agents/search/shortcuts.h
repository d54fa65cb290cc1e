// Where a search needs no network: forced moves, finished games and the endgame table.
#pragma once

#include "agents/exact/endgame_table.h"
#include "agents/search/search.h"

namespace kalaha {

/// Whether the game ends with this move, or `table` covers what follows.
inline bool is_exact(const EndgameTable* table, const Outcome& outcome) {
  return outcome.next == Next::kOver || (table != nullptr && table->covers(outcome.after));
}

/// The value of such a move from `before`.
inline float exact_value(ValueKind kind, const EndgameTable* table, Position before,
                         const Outcome& outcome) {
  const bool over = outcome.next == Next::kOver;
  const int lead = back_up(outcome, over ? 0 : table->lead(outcome.after));
  return reward(kind, lead, Next::kOver, before.store_lead() + lead);
}

/// `play_until_a_choice`, which also adds each of its sowings to `line`.
inline Position extend_line(const Rules& rules, Position position, int pit,
                            std::vector<int>& line) {
  line.push_back(pit);
  const Position after = play(rules, position, pit).after;
  const Moves moves = legal_moves(after);
  return moves.size() == 1 ? extend_line(rules, after, *moves, line) : after;
}

}  // namespace kalaha
