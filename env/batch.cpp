#include "env/batch.h"

#include <hwy/highway.h>

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace kalaha {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBlock = BatchEnvironment::kBlock;
using Block = BatchEnvironment::Block;
using Row = BatchEnvironment::Row;
using Tag = hn::CappedTag<uint8_t, kBlock>;
using Bytes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Bytes all(int value) { return hn::Set(Tag(), static_cast<uint8_t>(value)); }
HWY_INLINE Bytes one_if(Mask condition) { return hn::IfThenElseZero(condition, all(1)); }
HWY_INLINE Mask is_zero(Bytes bytes) { return hn::Eq(bytes, all(0)); }

/// The games of one block that fill a vector, starting at `lane`.
struct Slice {
  Block& block;
  size_t lane;

  HWY_INLINE Bytes get(const Row& row) const { return hn::Load(Tag(), &row[lane]); }
  HWY_INLINE void put(Row& row, Bytes bytes) const { hn::Store(bytes, Tag(), &row[lane]); }
};

/// Sows from `pit`, and returns where on the ring the last stone lands: the mover's pits, then the
/// store, then the opponent's pits. The store is left to the caller; `won` gets its stones.
HWY_INLINE Bytes sow(Slice games, int pits, Bytes pit) {
  Block& block = games.block;
  const Bytes ring = all(2 * pits + 1);
  Bytes rest = all(0);
  for (int i = 0; i < pits; ++i) {
    rest = hn::IfThenElse(hn::Eq(pit, all(i)), games.get(block.own[i]), rest);
  }
  // Whole laps, so that `rest` ends between 1 and the length of the ring.
  Bytes laps = all(0);
  for (Mask more = hn::Gt(rest, ring); !hn::AllFalse(Tag(), more); more = hn::Gt(rest, ring)) {
    rest = hn::Sub(rest, hn::IfThenElseZero(more, ring));
    laps = hn::Add(laps, one_if(more));
  }
  // Bytes wrap, so the smaller of x and x + ring is x modulo the ring, for negative x too.
  const auto received = [&](int place) {
    const Bytes between = hn::Sub(all(place - 1), pit);
    return hn::Add(laps, one_if(hn::Lt(hn::Min(between, hn::Add(between, ring)), rest)));
  };
  for (int i = 0; i < pits; ++i) {
    const Bytes kept = hn::IfThenZeroElse(hn::Eq(pit, all(i)), games.get(block.own[i]));
    games.put(block.own[i], hn::Add(kept, received(i)));
    games.put(block.opponent[i], hn::Add(games.get(block.opponent[i]), received(pits + 1 + i)));
  }
  games.put(block.won, received(pits));
  const Bytes landing = hn::Add(pit, rest);
  return hn::Min(landing, hn::Sub(landing, ring));
}

HWY_INLINE void capture(Slice games, int pits, Capture rule, Bytes landing) {
  Block& block = games.block;
  Bytes won = games.get(block.won);
  for (int i = 0; i < pits; ++i) {
    const Bytes own = games.get(block.own[i]);
    const Bytes opposite = games.get(block.opponent[pits - 1 - i]);
    Mask captures = hn::And(hn::Eq(landing, all(i)), hn::Eq(own, all(1)));
    if (rule == Capture::kBoth) captures = hn::AndNot(is_zero(opposite), captures);
    won = hn::Add(won, hn::IfThenElseZero(captures, opposite));
    games.put(block.opponent[pits - 1 - i], hn::IfThenZeroElse(captures, opposite));
    if (rule != Capture::kOpposite) {
      won = hn::Add(won, one_if(captures));
      games.put(block.own[i], hn::IfThenZeroElse(captures, own));
    }
  }
  games.put(block.won, won);
}

/// Fills the stores, leftovers included, and returns which games are over.
HWY_INLINE Mask score(Slice games, int pits, Leftovers rule) {
  Block& block = games.block;
  Bytes own = all(0);
  Bytes opponent = all(0);
  for (int i = 0; i < pits; ++i) {
    own = hn::Add(own, games.get(block.own[i]));
    opponent = hn::Add(opponent, games.get(block.opponent[i]));
  }
  const Mask over = hn::Or(is_zero(own), is_zero(opponent));
  const bool to_owner = rule == Leftovers::kOwner;
  const Bytes won =
      hn::Add(games.get(block.won), hn::IfThenElseZero(over, to_owner ? own : opponent));
  const Bytes conceded = hn::IfThenElseZero(over, to_owner ? opponent : own);
  games.put(block.won, won);
  games.put(block.conceded, conceded);
  games.put(block.mover_store, hn::Add(games.get(block.own_store), won));
  games.put(block.other_store, hn::Add(games.get(block.opponent_store), conceded));
  return over;
}

/// Turns the board to the next player, restarts finished games, and finds the legal moves.
HWY_INLINE void hand_over(Slice games, const Game& game, Mask again, Mask over) {
  Block& block = games.block;
  const auto turn = [&](Bytes mover, Bytes other, int at_start, Row& own, Row& opponent) {
    games.put(own, hn::IfThenElse(over, all(at_start), hn::IfThenElse(again, mover, other)));
    games.put(opponent, hn::IfThenElse(over, all(at_start), hn::IfThenElse(again, other, mover)));
  };
  Bytes legal = all(0);
  for (int i = 0; i < game.rules.pits(); ++i) {
    turn(games.get(block.own[i]), games.get(block.opponent[i]), game.stones, block.own[i],
         block.opponent[i]);
    legal = hn::Or(legal, hn::IfThenZeroElse(is_zero(games.get(block.own[i])), all(1 << i)));
  }
  turn(games.get(block.mover_store), games.get(block.other_store), 0, block.own_store,
       block.opponent_store);
  games.put(block.legal, legal);
  static_assert(int(Next::kTurn) == 0 && int(Next::kAgain) == 1);
  games.put(block.next, hn::IfThenElse(over, all(int(Next::kOver)), one_if(again)));
}

void step_block(Block& block, const Game& game, const Row& moves) {
  const int pits = game.rules.pits();
  const Switches switches = game.rules.switches();
  for (size_t lane = 0; lane < kBlock; lane += hn::Lanes(Tag())) {
    const Slice games = {block, lane};
    const Bytes landing = sow(games, pits, hn::LoadU(Tag(), &moves[lane]));
    if (switches.capture != Capture::kNone) capture(games, pits, switches.capture, landing);
    const Mask over = score(games, pits, switches.leftovers);
    hand_over(games, game, hn::Eq(landing, all(pits)), over);
  }
}

Row random_moves_of_block(const Row& legal, Random& random) {
  // Plain loops over fixed-size arrays, which compilers turn into vector code.
  std::array<uint64_t, kBlock / 4> words{};
  for (uint64_t& word : words) word = random.bits();
  const auto noise = std::bit_cast<std::array<uint16_t, kBlock>>(words);
  Row count{};
  for (int pit = 0; pit < kMaxPits; ++pit) {
    for (int i = 0; i < kBlock; ++i) count[i] += (legal[i] >> pit) & 1;
  }
  Row rank{};
  for (int i = 0; i < kBlock; ++i) rank[i] = static_cast<uint8_t>((noise[i] * count[i]) >> 16);
  // The move is the number of pits that have at most `rank` legal moves up to and including them.
  Row moves{};
  count = {};
  for (int pit = 0; pit < kMaxPits - 1; ++pit) {
    for (int i = 0; i < kBlock; ++i) {
      count[i] += (legal[i] >> pit) & 1;
      moves[i] += static_cast<uint8_t>(count[i] <= rank[i]);
    }
  }
  return moves;
}

}  // namespace
}  // namespace kalaha
HWY_AFTER_NAMESPACE();

namespace kalaha {

BatchEnvironment::BatchEnvironment(const Game& game, int size)
    : game_(game), size_(size), blocks_((size + kBlock - 1) / kBlock) {
  for (int i = 0; i < size; ++i) set_position(i, start_position(game));
}

Position BatchEnvironment::position(int game) const {
  const Block& games = block(game);
  const int lane = game % kBlock;
  Position position = {in_store(games.own_store[lane]), in_store(games.opponent_store[lane])};
  for (int pit = 0; pit < game_.rules.pits(); ++pit) {
    position.own += in_pit(pit, games.own[pit][lane]);
    position.opponent += in_pit(pit, games.opponent[pit][lane]);
  }
  return position;
}

void BatchEnvironment::set_position(int game, Position position) {
  Block& games = blocks_[game / kBlock];
  const int lane = game % kBlock;
  for (int pit = 0; pit < game_.rules.pits(); ++pit) {
    games.own[pit][lane] = static_cast<uint8_t>(stones_in(position.own, pit));
    games.opponent[pit][lane] = static_cast<uint8_t>(stones_in(position.opponent, pit));
  }
  games.own_store[lane] = static_cast<uint8_t>(store_of(position.own));
  games.opponent_store[lane] = static_cast<uint8_t>(store_of(position.opponent));
  games.legal[lane] = static_cast<uint8_t>(legal_moves(position).mask());
}

// The last block's spare lanes sow from pit 0 whatever it holds. That moves stones about or does
// nothing, and nobody reads the result.
void BatchEnvironment::step(std::span<const uint8_t> pits) {
  for (int first = 0; first < size_; first += kBlock) {
    Row moves{};
    std::copy_n(&pits[first], std::min(kBlock, size_ - first), moves.begin());
    step_block(blocks_[first / kBlock], game_, moves);
  }
}

void BatchEnvironment::choose_random_moves(Random& random, std::span<uint8_t> pits) const {
  for (int first = 0; first < size_; first += kBlock) {
    const Row moves = random_moves_of_block(block(first).legal, random);
    std::copy_n(moves.begin(), std::min(kBlock, size_ - first), &pits[first]);
  }
}

}  // namespace kalaha
