#include "cli/commands/shared/game_source.h"

#include "cli/console.h"
#include "env/notation.h"
#include "support/text/numbers.h"
#include "support/text/text.h"
#include "training/storage/run_folder.h"

namespace kalaha {

GameSource::GameSource(Arguments& arguments) {
  arguments.optional(
      "FILE", file_,
      "Games saved by play, eval, tournament or certify; or a run, for its self-play");
  arguments.option("--game", "N", "Which game of the file (the first), or `all`",
                   [this](const std::string& text) {
                     all_ = lower(text) == "all";
                     if (!all_) number_ = parse_int(text, 1, INT32_MAX);
                   });
  arguments.option("--moves", "PITS", "A game from the start instead of a file, such as 3,6,2",
                   moves_);
}

NamedGames GameSource::load(const Invocation& call, bool all_unless_named) const {
  if (file_.empty() == moves_.empty())
    throw InputError("give either a FILE of saved games or --moves");
  if (file_.empty()) {
    const Game game = call.game();
    GameRecord record;
    record.start = start_position(game);
    record.moves = parse_moves(game.rules, moves_);
    return {game, {record}, ""};
  }
  const DataFile file =
      read_data_file(is_folder(file_) ? Path(file_) / kKeptGamesFileName : Path(file_));
  const Game game = call.game({file.declared_games()});
  std::vector<GameRecord> records = parse_games(game.rules, file);
  const std::string name = show(Path(file.name).filename());
  if (all_ || (all_unless_named && number_ == 0)) return {game, std::move(records), name};
  if (number_ > std::ssize(records))
    throw InputError("--game {}: {} holds only {}", number_, file.name, records.size());
  if (number_ == 0 && records.size() > 1)
    note(fmt::format("This is game 1 of {}; --game N picks another, or all.", records.size()));
  const int number = std::max(number_, 1);
  return {game, {records[number - 1]}, name, number};
}

}  // namespace kalaha
