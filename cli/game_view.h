// What `play`, `replay` and `review` share: the drawn board, moves in words, and saved games.
#pragma once

#include "cli/commands.h"
#include "env/game_record.h"

namespace kalaha {

/// The board with `near` at the bottom. `board.own` is that player's side.
std::string draw_board(const Rules& rules, Position board, const std::string& near,
                       const std::string& far);

/// Such as "pit 3, captures 5 stones".
std::string describe_move(const Rules& rules, Position before, int pit);

/// How the game stands after its last move.
std::string describe_result(const Rules& rules, const GameRecord& record);

constexpr double kDefaultReviewSeconds = 20;
void print_review(Invocation& call, const Rules& rules, const GameRecord& record, double seconds);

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
