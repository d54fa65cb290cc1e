#include "cli/game_source.h"

#include "cli/console.h"
#include "env/notation.h"
#include "support/numbers.h"

namespace kalaha {

GameSource::GameSource(Arguments& arguments) {
  arguments.optional("FILE", file_, "Games saved by play, eval, tournament or certify");
  arguments.option("--game", "N", "Which game of the file (the first)",
                   [this](const std::string& text) { number_ = parse_int(text, 1, INT32_MAX); });
  arguments.option("--moves", "PITS", "A game from the start instead of a file, such as 3,6,2",
                   moves_);
}

std::pair<Game, GameRecord> GameSource::load(const Invocation& call) const {
  if (file_.empty() == moves_.empty())
    throw InputError("give either a FILE of saved games or --moves");
  if (file_.empty()) {
    const Game game = call.game();
    GameRecord record;
    record.start = start_position(game);
    record.moves = parse_moves(game.rules, moves_);
    return {game, record};
  }
  const DataFile file = read_data_file(file_);
  const Game game = call.game({file.carriers()});
  const std::vector<GameRecord> records = parse_games(game.rules, file);
  if (number_ > std::ssize(records))
    throw InputError("--game {}: {} holds only {}", number_, file.name, records.size());
  if (number_ == 0 && records.size() > 1)
    note(fmt::format("This is game 1 of {}; --game N picks another.", records.size()));
  return {game, records[std::max(number_, 1) - 1]};
}

}  // namespace kalaha
