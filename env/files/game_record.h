// A played game, and the file that holds such games.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "env/files/data_file.h"

namespace kalaha {

/// Seat 0 is the player who moves first from `start`.
struct GameRecord {
  Position start;
  std::vector<int> moves;
  int opening = 0;  ///< How many of the moves were given, not chosen by the players.
  std::array<std::string, 2> players = {"first", "second"};
  int forfeited_by = -1;  ///< A seat, or -1.
  std::string note;       ///< Why the game was forfeited.
};

/// A position, and whose turn it is.
struct GameState {
  Position position;
  int seat = 0;

  Outcome play(const Rules& rules, int pit) {
    const Outcome outcome = kalaha::play(rules, position, pit);
    position = outcome.after;
    if (outcome.next == Next::kTurn) seat = 1 - seat;
    return outcome;
  }
  /// The board from `viewer`'s side.
  Position seen_by(int viewer) const { return viewer == seat ? position : position.flipped(); }
};

/// The seat of the game's first player. It is 0, unless the record is the later part of a game, and
/// says by its names that the second player is to move.
inline int first_players_seat(const GameRecord& record) {
  return int(record.players[0] == "second" && record.players[1] == "first");
}

/// The state before each move, and then after the last. Throws InputError for an illegal move.
std::vector<GameState> replay(const Rules& rules, const GameRecord& record);

/// The margin for `seat`, `unfinished`, or who forfeits: `first` if that seat does.
std::string result_text(const Rules& rules, const GameRecord& record, int seat = 0);

/// A file of games is the header, and then a row for each.
std::string games_header(const Game& game);
std::string games_row(const Rules& rules, const GameRecord& record);
std::string format_games(const Game& game, std::span<const GameRecord> records);
std::vector<GameRecord> parse_games(const Rules& rules, const DataFile& file);

}  // namespace kalaha
