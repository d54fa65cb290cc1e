// Self-play: the network's games against itself, turned into samples.
#pragma once

#include "agents/search/search.h"
#include "training/replay.h"

namespace kalaha {

struct Config;  // The keys of the YAML file.
struct Starts;  // Where games begin.

/// Games that one thread plays in lockstep, which makes this the network's batch size.
constexpr int kGamesPerShard = 32;

/// A move of a game that is still going on. Its value target is known only when the game ends.
struct Step {
  Sample sample;  ///< The value is the search's.
  float reward;
  Next next;
  uint8_t explored;  ///< 1 if the move was not the search's favourite.
  uint16_t unused = 0;
};

struct GameInFlight {
  struct Head {
    Position position;
    Random random;
    int32_t seat = 0;   ///< Of the player to move.
    int32_t plies = 0;  ///< The random opening included.

    void advance(Position after, Next next) {
      *this = {after, random, seat ^ int(next == Next::kTurn), plies + 1};
    }
  } head;
  std::vector<Step> steps;
};

struct FinishedGame {
  std::vector<Sample> samples;  ///< Empty if another rank played the game.
  int positions = 0;            ///< How many samples it gave.
  int plies = 0;
  int first_player_margin = 0;
  int last_seat = 0;  ///< With the samples' positions, these two give the game's moves.
  int last_pit = 0;
};

struct Shard {
  std::vector<GameInFlight> games;
  std::vector<FinishedGame> finished = {};
  int64_t simulations = 0;
};

/// Makes `move_count` moves in each game. A new game replaces one that ends.
void play_shard(const Config& config, const Starts& starts, Search& search, int move_count,
                Shard& shard);

/// AlphaZero's value targets: what each position's mover really went on to win.
std::vector<Sample> result_targets(std::span<const Step> steps);

}  // namespace kalaha
