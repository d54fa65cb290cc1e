// Many games stepped at once with vector instructions.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "env/position.h"

namespace kalaha {

/// Games are stored pit by pit: one vector register holds the same pit of up to 64 games, and a
/// sowing is comparisons and additions, with no branch and no look-up.
class BatchEnvironment {
 public:
  /// `size` games at the start position.
  BatchEnvironment(const Game& game, int size);

  const Game& game() const { return game_; }
  int size() const { return size_; }
  Position position(int game) const;
  /// `position` must not be over.
  void set_position(int game, Position position);

  /// Plays `pits[i]`, which must be legal, in game i. A game that ends starts again. Here and
  /// below, `pits` has `size()` items.
  void step(std::span<const uint8_t> pits);
  /// A uniformly random legal move for each game.
  void choose_random_moves(Random& random, std::span<uint8_t> pits) const;

  Moves legal(int game) const { return Moves(block(game).legal[game % kBlock]); }

  // About the latest step:
  Next next(int game) const { return static_cast<Next>(block(game).next[game % kBlock]); }
  /// The change in the mover's store lead, leftovers included, as `Outcome::gain`.
  int reward(int game) const {
    return block(game).won[game % kBlock] - block(game).conceded[game % kBlock];
  }
  /// The mover's store lead after the move: the final margin if the game ended.
  int margin(int game) const {
    return block(game).mover_store[game % kBlock] - block(game).other_store[game % kBlock];
  }

  // For callers that hold arrays with a row for each game. These write `size()` rows.

  /// In the order of the notation.
  void write_positions(uint8_t* rows) const;
  /// For each pit, whether it can be played.
  void write_legal(bool* rows) const;
  /// `reward` and `next`.
  void write_results(int16_t* rewards, Next* nexts) const;
  /// `step` for actions of unknown worth. If one is illegal, it throws InputError and plays none.
  void check_and_step(std::span<const int64_t> actions);
  void check_and_step(std::span<const uint8_t> actions);

  static constexpr int kBlock = 64;
  using Row = std::array<uint8_t, kBlock>;

  /// The state of kBlock games, each seen by its player to move.
  struct alignas(kBlock) Block {
    std::array<Row, kMaxPits> own;
    std::array<Row, kMaxPits> opponent;
    Row own_store;
    Row opponent_store;
    Row legal;
    Row next;
    Row won;
    Row conceded;
    Row mover_store;
    Row other_store;
  };

 private:
  const Block& block(int game) const { return blocks_[game / kBlock]; }

  void check_one_each(size_t pits) const;
  [[noreturn]] void refuse(std::span<const int64_t> actions) const;

  Game game_;
  int size_;
  std::vector<Block> blocks_;
};

}  // namespace kalaha
