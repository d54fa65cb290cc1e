// Highway compiles this file once for each instruction set.
#include "env/batch.h"

#include <algorithm>

#include "support/error.h"
#include "support/system/instruction_set.h"
#include "support/system/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "env/batch.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that it is compiled for each set too.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBlock = BatchEnvironment::kBlock;
using Block = BatchEnvironment::Block;
using Row = BatchEnvironment::Row;
using Tag = hn::CappedTag<uint8_t, kBlock>;
using Bytes = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;

HWY_INLINE Bytes all(int value) { return hn::Set(Tag(), static_cast<uint8_t>(value)); }
HWY_INLINE Mask is_zero(Bytes bytes) { return hn::Eq(bytes, all(0)); }
HWY_INLINE Bytes add_if(Mask condition, Bytes sum, Bytes more) {
  return hn::IfThenElse(condition, hn::Add(sum, more), sum);
}

/// The games of one block that fill a vector. The board's size is a constant, so that the loops
/// unroll and the whole board stays in registers.
template <int kPits>
class Slice {
 public:
  HWY_INLINE Slice(Block& block, size_t lane) : block_(block), lane_(lane) {
    for (int i = 0; i < kPits; ++i) {
      own_[i] = get(block.own[i]);
      opponent_[i] = get(block.opponent[i]);
    }
  }

  /// Returns where on the ring the last stone lands: the mover's pits, then the store, then the
  /// opponent's pits.
  HWY_INLINE Bytes sow(Bytes pit) {
    Bytes hand = all(0);
    for (int i = 0; i < kPits; ++i) lift(hn::Eq(pit, all(i)), own_[i], hand);
    return drop<true>(pit, hand);
  }

  /// The rest of a relay. The games whose sowing has ended wait with an empty hand.
  HWY_INLINE Bytes sow_on(Relay rule, Bytes landing) {
    while (true) {
      Bytes hand = all(0);
      const auto lift_if_joined = [&](int place, Bytes& pit) HWY_ATTR {
        lift(hn::And(hn::Eq(landing, all(place)), hn::Gt(pit, all(1))), pit, hand);
      };
      for (int i = 0; i < kPits; ++i) {
        lift_if_joined(i, own_[i]);
        if (rule == Relay::kAny) lift_if_joined(kPits + 1 + i, opponent_[i]);
      }
      if (hn::AllTrue(Tag(), is_zero(hand))) return landing;
      landing = drop<false>(landing, hand);
    }
  }

  HWY_INLINE void capture(Capture rule, Bytes landing) {
    for (int i = 0; i < kPits; ++i) {
      Bytes& opposite = opponent_[kPits - 1 - i];
      Mask captures = hn::And(hn::Eq(landing, all(i)), hn::Eq(own_[i], all(1)));
      if (rule == Capture::kBoth) captures = hn::AndNot(is_zero(opposite), captures);
      won_ = add_if(captures, won_, opposite);
      opposite = hn::IfThenZeroElse(captures, opposite);
      if (rule == Capture::kOpposite) continue;
      won_ = add_if(captures, won_, all(1));
      own_[i] = hn::IfThenZeroElse(captures, own_[i]);
    }
  }

  /// Fills the stores, leftovers included, and returns which games are over.
  HWY_INLINE Mask score(Leftovers rule) {
    Bytes own = all(0);
    Bytes opponent = all(0);
    for (int i = 0; i < kPits; ++i) {
      own = hn::Add(own, own_[i]);
      opponent = hn::Add(opponent, opponent_[i]);
    }
    const Mask over = is_zero(hn::Min(own, opponent));
    const bool to_owner = rule == Leftovers::kOwner;
    const Bytes won = add_if(over, won_, to_owner ? own : opponent);
    const Bytes conceded = hn::IfThenElseZero(over, to_owner ? opponent : own);
    put(block_.won, won);
    put(block_.conceded, conceded);
    put(block_.mover_store, hn::Add(get(block_.own_store), won));
    put(block_.other_store, hn::Add(get(block_.opponent_store), conceded));
    return over;
  }

  /// Turns the board to the next player, restarts finished games, and finds the legal moves.
  HWY_INLINE void hand_over(int stones, Mask again, Mask over) {
    const auto next = [&](Bytes mover, Bytes other, int at_start) HWY_ATTR {
      return hn::IfThenElse(over, all(at_start), hn::IfThenElse(again, mover, other));
    };
    Bytes legal = all(0);
    for (int i = kPits - 1; i >= 0; --i) {
      const Bytes own = next(own_[i], opponent_[i], stones);
      put(block_.own[i], own);
      put(block_.opponent[i], next(opponent_[i], own_[i], stones));
      legal = hn::Add(hn::Add(legal, legal), hn::Min(own, all(1)));
    }
    put(block_.own_store, next(get(block_.mover_store), get(block_.other_store), 0));
    put(block_.opponent_store, next(get(block_.other_store), get(block_.mover_store), 0));
    put(block_.legal, legal);
    put(block_.next, next(all(int(Next::kAgain)), all(int(Next::kTurn)), int(Next::kOver)));
  }

 private:
  static HWY_INLINE void lift(Mask lifted, Bytes& pit, Bytes& hand) {
    hand = hn::IfThenElse(lifted, pit, hand);
    pit = hn::IfThenZeroElse(lifted, pit);
  }

  /// Drops the stones into the places after `from`, and returns the last of them.
  template <bool kFromOwnSide>
  HWY_INLINE Bytes drop(Bytes from, Bytes rest) {
    const Bytes ring = all(2 * kPits + 1);
    // Whole rounds, so that `rest` ends up no longer than the ring. The first is common.
    Bytes rounds = all(0);
    Mask more = hn::Gt(rest, ring);
    do {
      rest = hn::IfThenElse(more, hn::Sub(rest, ring), rest);
      rounds = add_if(more, rounds, all(1));
      more = hn::Gt(rest, ring);
    } while (!hn::AllFalse(Tag(), more));
    // A place gets one more stone if the sowing reaches it: past the pit, or on the way round.
    const Bytes reach = hn::Add(from, rest);
    const auto fill = [&](int place, Bytes& stones) HWY_ATTR {
      Bytes before = all(place - 1);
      if (!kFromOwnSide || place < kPits)
        before = hn::IfThenElse(hn::Lt(from, all(place)), before, all(place + 2 * kPits));
      stones = add_if(hn::Gt(reach, before), hn::Add(stones, rounds), all(1));
    };
    for (int i = 0; i < kPits; ++i) {
      fill(i, own_[i]);
      fill(kPits + 1 + i, opponent_[i]);
    }
    fill(kPits, won_);
    // Bytes wrap, so the smaller of these is the remainder.
    return hn::Min(reach, hn::Sub(reach, ring));
  }

  HWY_INLINE Bytes get(const Row& row) const { return hn::Load(Tag(), &row[lane_]); }
  HWY_INLINE void put(Row& row, Bytes bytes) const { hn::Store(bytes, Tag(), &row[lane_]); }

  Block& block_;
  size_t lane_;
  Bytes own_[kPits];
  Bytes opponent_[kPits];
  Bytes won_ = all(0);
};

template <int kPits, bool kRelay>
void step_with(std::span<Block> blocks, Game game, const uint8_t* moves) {
  if constexpr (kPits > 1) {
    if (game.rules.pits() < kPits) return step_with<kPits - 1, kRelay>(blocks, game, moves);
  }
  const Switches switches = game.rules.switches();
  for (Block& block : blocks) {
    for (size_t lane = 0; lane < kBlock; lane += hn::Lanes(Tag()), moves += hn::Lanes(Tag())) {
      Slice<kPits> games(block, lane);
      const Bytes first_lap = games.sow(hn::LoadU(Tag(), moves));
      const Bytes landing = kRelay ? games.sow_on(switches.relay, first_lap) : first_lap;
      if (switches.capture != Capture::kNone) games.capture(switches.capture, landing);
      const Mask over = games.score(switches.leftovers);
      games.hand_over(game.stones, hn::Eq(landing, all(kPits)), over);
    }
  }
}

void step_blocks(std::span<Block> blocks, const Game& game, const uint8_t* moves) {
  if (game.rules.has_relay()) return step_with<kMaxPits, true>(blocks, game, moves);
  step_with<kMaxPits, false>(blocks, game, moves);
}

/// For each byte, a uniformly random number below it. Each draws on 16 bits of a hash of its
/// place and the key, so the result does not depend on the size of a vector.
HWY_INLINE Bytes random_below(Bytes bounds, uint32_t key, size_t lane) {
  const hn::Repartition<uint32_t, Tag> words;
  const hn::Repartition<uint16_t, Tag> pairs;
  const auto scaled = [&](auto numbers, uint32_t first) HWY_ATTR {
    auto x = hn::Add(hn::Iota(words, 0), hn::Set(words, key + first + uint32_t(lane / 4)));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<16>(x)), hn::Set(words, 0x85eb'ca6b));
    x = hn::Mul(hn::Xor(x, hn::ShiftRight<13>(x)), hn::Set(words, 0xc2b2'ae35));
    return hn::MulHigh(hn::BitCast(pairs, hn::Xor(x, hn::ShiftRight<16>(x))), numbers);
  };
  const auto both = hn::BitCast(pairs, bounds);
  const auto even = scaled(hn::And(both, hn::Set(pairs, 255)), 0);
  const auto odd = scaled(hn::ShiftRight<8>(both), kBlock / 4);
  return hn::BitCast(Tag(), hn::Or(even, hn::ShiftLeft<8>(odd)));
}

void choose_in_blocks(std::span<const Block> blocks, Random& stream, uint8_t* moves) {
  Random random = stream;  // A copy, which the stores to `moves` cannot be taken to change.
  for (const Block& block : blocks) {
    const auto key = static_cast<uint32_t>(random.bits());
    for (size_t lane = 0; lane < kBlock; lane += hn::Lanes(Tag()), moves += hn::Lanes(Tag())) {
      const Bytes legal = hn::Load(Tag(), &block.legal[lane]);
      Bytes counts[kMaxPits + 1] = {all(0)};
      for (int pit = 0; pit < kMaxPits; ++pit) {
        counts[pit + 1] = add_if(hn::TestBit(legal, all(1 << pit)), counts[pit], all(1));
      }
      // The move is the last pit that has at most `rank` legal moves before it.
      const Bytes rank = random_below(counts[kMaxPits], key, lane);
      Bytes move = all(0);
      for (int pit = 1; pit < kMaxPits; ++pit) {
        move = hn::IfThenElse(hn::Gt(counts[pit], rank), move, all(pit));
      }
      hn::StoreU(move, Tag(), moves);
    }
  }
  stream = random;
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(step_blocks);
HWY_EXPORT(choose_in_blocks);

void BatchEnvironment::check_one_each(size_t pits) const {
  if (pits != size_t(size_)) throw InputError("{} moves for {} games", pits, size_);
}

BatchEnvironment::BatchEnvironment(const Game& game, int size)
    : game_(game), size_(size), blocks_((std::max(size, 0) + kBlock - 1) / kBlock) {
  check_game(game);
  if (size < 0) throw InputError("a batch cannot have {} games", size);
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
  check_one_each(pits.size());
  const int whole = size_ / kBlock;
  KALAHA_DISPATCH(step_blocks)(std::span(blocks_).first(whole), game_, pits.data());
  Row rest = {};
  std::copy_n(pits.end() - size_ % kBlock, size_ % kBlock, rest.begin());
  KALAHA_DISPATCH(step_blocks)(std::span(blocks_).subspan(whole), game_, rest.data());
}

void BatchEnvironment::choose_random_moves(Random& random, std::span<uint8_t> pits) const {
  check_one_each(pits.size());
  const int whole = size_ / kBlock;
  KALAHA_DISPATCH(choose_in_blocks)(std::span(blocks_).first(whole), random, pits.data());
  Row rest = {};
  KALAHA_DISPATCH(choose_in_blocks)(std::span(blocks_).subspan(whole), random, rest.data());
  std::copy_n(rest.begin(), size_ % kBlock, pits.end() - size_ % kBlock);
}

}  // namespace kalaha
#endif
