// The options with which `replay` and `review` name a game.
#pragma once

#include "cli/invocation.h"
#include "env/game_record.h"

namespace kalaha {

/// One game, from a file or from `--moves`. Declares its options when it is made.
class GameSource {
 public:
  explicit GameSource(Arguments& arguments);
  /// Call after the options are parsed.
  std::pair<Game, GameRecord> load(const Invocation& call) const;

 private:
  std::string file_;
  std::string moves_;
  int number_ = 0;
};

}  // namespace kalaha
