// Where the games of a match start.
#pragma once

#include <string>
#include <vector>

#include "env/files/game_record.h"
#include "support/thread_pool.h"

namespace kalaha {

constexpr int kMaxOpeningMoves = 40;

struct OpeningChoice {
  enum class Kind : uint8_t { kRandom, kBalanced, kFile };

  Kind kind = Kind::kRandom;
  int moves = 4;  ///< For kRandom. The plain start is 0 random moves.
  DataFile file;
};

/// Reads `random:N`, `balanced`, `start`, or the path of a file of positions.
OpeningChoice parse_openings(const std::string& text);

/// The distinct positions of a file, in order. Throws InputError for a bad or finished one.
std::vector<GameRecord> openings_in(const Rules& rules, const DataFile& file);

/// Up to `count` unfinished games, all in different positions; at least one.
std::vector<GameRecord> make_openings(const Game& game, const OpeningChoice& choice, int count,
                                      uint64_t seed, ThreadPool& pool);

}  // namespace kalaha
