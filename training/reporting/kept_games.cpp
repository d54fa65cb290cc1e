#include "training/reporting/kept_games.h"

#include "env/files/game_record.h"

namespace kalaha {
namespace {

/// One in 128 at first, and from 8,192 games on, 32 each time that the run doubles.
bool is_kept(int64_t game) {
  return game % std::max<uint64_t>(128, std::bit_floor(uint64_t(game)) / 32) == 0;
}

/// It starts where the search took over from the random opening.
GameRecord record_of(const Rules& rules, const FinishedGame& game) {
  GameRecord record;
  record.start = game.samples.at(0).position;
  int seat = game.last_seat;
  for (size_t ply = 1; ply < game.samples.size(); ++ply) {
    const Position before = game.samples[ply - 1].position;
    for (const int pit : legal_moves(before)) {
      const Outcome outcome = play(rules, before, pit);
      if (outcome.after != game.samples[ply].position) continue;
      record.moves.push_back(pit);
      seat ^= int(outcome.next == Next::kTurn);
      break;
    }
  }
  record.moves.push_back(game.last_pit);
  if (seat == 1) std::swap(record.players[0], record.players[1]);
  return record;
}

}  // namespace

void keep_some_games(std::span<const FinishedGame> finished, RunState& state) {
  const Rules& rules = state.config.game.rules;
  const int64_t own = std::ranges::count(
      finished, false, [](const FinishedGame& game) { return game.samples.empty(); });
  for (int64_t i = 0; i < std::ssize(finished) && own > 0; ++i) {
    const int64_t game = state.progress.games + i;
    if (!is_kept(game)) continue;
    // Another rank may have played that very game. One of ours from the round is as good.
    GameRecord record = record_of(rules, finished[i % own]);
    record.note = fmt::format("self-play game {}", game + 1);
    state.kept_games += games_row(rules, record);
  }
}

}  // namespace kalaha
