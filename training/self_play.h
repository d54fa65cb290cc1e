// Self-play: the network's games against itself, turned into samples.
#pragma once

#include <span>
#include <vector>

#include "training/config.h"
#include "training/replay.h"

namespace kalaha {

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
static_assert(sizeof(Step) == 40);

struct GameInFlight {
  struct Head {
    Position position;
    Random random;
    int32_t seat = 0;   ///< Of the player to move.
    int32_t plies = 0;  ///< The random opening included.
  };
  static_assert(sizeof(Head) == 32);

  Head head;
  std::vector<Step> steps;
};

struct FinishedGame {
  std::vector<Sample> samples;
  int plies;
  int first_player_margin;
};

/// A game after its random opening, or now and then from one of `weak_spots`.
GameInFlight new_game(const Config& config, std::span<const GameInFlight::Head> weak_spots,
                      Random random);

/// Makes `selfplay.moves_per_round` moves in each game. One that ends is returned and replaced.
std::vector<FinishedGame> play_shard(const Config& config,
                                     std::span<const GameInFlight::Head> weak_spots,
                                     GumbelSearch& search, std::span<GameInFlight> games);

/// TD(λ) targets for a finished game: a blend of each move's search value with what followed. The
/// blend is cut at an exploratory move, since what followed it says nothing about best play.
std::vector<Sample> samples_of(std::span<const Step> steps, float lambda);

}  // namespace kalaha
