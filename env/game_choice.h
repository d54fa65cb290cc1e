// Settles which game is meant, between the user's options and the files that carry a game.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/rules.h"
#include "support/notify.h"

namespace kalaha {

/// What the user said outright.
struct GameOptions {
  std::optional<Switches> switches;
  std::optional<int> pits;
  std::optional<int> stones;
};

/// Reads `rules=kalah pits=6 stones=4`, or any part of that.
GameOptions parse_game_options(std::string_view text);

/// A model or a file, and the game that it is for.
struct DeclaredGame {
  std::string name;
  Game game;
  std::vector<int> trained_stones = {};  ///< The stone counts that a model knows; none for a file.
};

/// Options win, then the first declared game, then the defaults. A model or file for other rules or
/// pits is an InputError; a model for another stone count is a warning.
Game choose_game(const GameOptions& options, const std::vector<DeclaredGame>& declared,
                 const Notify& warn);

/// Options that allow nothing but `game`.
GameOptions exactly(const Game& game);

}  // namespace kalaha
