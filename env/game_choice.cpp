#include "env/game_choice.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/error.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {

GameOptions parse_game_options(std::string_view text) {
  GameOptions options;
  for (const std::string_view word : words(text)) {
    const Assignment assignment = split_assignment(word);
    const std::string& name = assignment.key;
    const std::string_view value = assignment.value;
    if (name == "rules") {
      options.switches = parse_switches(value);
    } else if (name == "pits") {
      options.pits = in_context(name, [&] { return parse_int(value, 1, kMaxPits); });
    } else if (name == "stones") {
      options.stones = in_context(name, [&] { return parse_int(value, 1, kMaxStonesPerPit); });
    } else {
      throw InputError("unknown game setting {}; there are rules, pits and stones", quote(name));
    }
  }
  return options;
}

Game parse_game(std::string_view text) {
  return choose_game(parse_game_options(text), {}, ignore_notice);
}

Game choose_game(const GameOptions& options, const std::vector<DeclaredGame>& declared,
                 const Notify& warn) {
  const Game fallback = declared.empty() ? Game() : declared[0].game;
  const Game game = {Rules(options.switches.value_or(fallback.rules.switches()),
                           options.pits.value_or(fallback.rules.pits())),
                     options.stones.value_or(fallback.stones)};
  check_game(game);
  for (const DeclaredGame& source : declared) {
    if (source.game.rules != game.rules) {
      throw InputError("{} is for another game: it has {}, and here the game is {}", source.name,
                       to_string(source.game), to_string(game));
    }
    const std::vector<int>& known = source.trained_stones;
    if (!known.empty() && std::find(known.begin(), known.end(), game.stones) == known.end()) {
      warn(fmt::format("{} was trained with {} stones a pit, not {}, and may play badly",
                       source.name, fmt::join(known, ", "), game.stones));
    }
  }
  return game;
}

GameOptions exactly(const Game& game) {
  return {game.rules.switches(), game.rules.pits(), game.stones};
}

}  // namespace kalaha
