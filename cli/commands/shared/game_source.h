// The options with which `replay` and `review` name games.
#pragma once

#include "cli/invocation.h"
#include "env/files/game_record.h"

namespace kalaha {

struct NamedGames {
  Game game;
  std::vector<GameRecord> records;
  std::string name;  ///< Of their file.
  int first_number = 1;
};

/// Games from a file, or one from `--moves`. Declares its options when it is made.
class GameSource {
 public:
  explicit GameSource(Arguments& arguments);

  // For after the options are parsed.
  bool wants_all() const { return all_; }
  /// With no `--game`, it gives the first, or else `all_unless_named`.
  NamedGames load(const Invocation& call, bool all_unless_named = false) const;

 private:
  std::string file_;
  std::string moves_;
  int number_ = 0;
  bool all_ = false;
};

}  // namespace kalaha
