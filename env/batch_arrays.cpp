// The batch as arrays with a row for each game. Highway compiles this file once for each
// instruction set.
#include <algorithm>
#include <cstring>

#include "env/batch.h"
#include "env/notation.h"
#include "support/system/instruction_set.h"
#include "support/system/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "env/batch_arrays.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, so that it is compiled for each set too.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kalaha::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kBlock = BatchEnvironment::kBlock;
using Block = BatchEnvironment::Block;
using Row = BatchEnvironment::Row;

/// Sixteen games by sixteen places.
constexpr int kSquare = 16;
using Line = hn::Full128<uint8_t>;
using Square = hn::Vec<Line>[kSquare];
static_assert(kMaxPlaces <= kSquare);

/// One riffle of the upper lines with the lower. Four of them transpose the square.
HWY_INLINE void riffle(const Square& from, Square& to) {
  for (int i = 0; i < kSquare / 2; ++i) {
    to[2 * i] = hn::InterleaveLower(Line(), from[i], from[i + kSquare / 2]);
    to[2 * i + 1] = hn::InterleaveUpper(Line(), from[i], from[i + kSquare / 2]);
  }
}

/// Writes the first `width` numbers of each position, each held to `most`.
void write_rows(std::span<const Block> blocks, int games, int pits, int width, uint8_t most,
                uint8_t* out) {
  // Each row is stored as a whole line, whose excess the next row covers.
  uint8_t rows[(kBlock + 1) * kSquare];
  for (const Block& block : blocks) {
    std::array<const Row*, kSquare> places{};
    places.fill(&block.opponent_store);
    places[pits] = &block.own_store;
    for (int pit = 0; pit < pits; ++pit) {
      places[pit] = &block.own[pit];
      places[pits + 1 + pit] = &block.opponent[pit];
    }
    for (int lane = 0; lane < kBlock; lane += kSquare) {
      Square a;
      Square b;
      for (int i = 0; i < kSquare; ++i)
        a[i] = hn::Min(hn::Load(Line(), &(*places[i])[lane]), hn::Set(Line(), most));
      riffle(a, b);
      riffle(b, a);
      riffle(a, b);
      riffle(b, a);
      for (int i = 0; i < kSquare; ++i) hn::StoreU(a[i], Line(), &rows[(lane + i) * width]);
    }
    out = std::copy_n(rows, std::min(games, kBlock) * width, out);
    games -= kBlock;
  }
}

// The compiler makes vector code of these plain loops.

void write_outcomes(std::span<const Block> blocks, int games, int16_t* HWY_RESTRICT rewards,
                    Next* HWY_RESTRICT nexts) {
  for (int first = 0; first < games; first += kBlock) {
    const Block& block = blocks[first / kBlock];
    const int count = std::min(games - first, kBlock);
    for (int i = 0; i < count; ++i)
      rewards[first + i] = static_cast<int16_t>(block.won[i] - block.conceded[i]);
    std::memcpy(nexts + first, block.next.data(), count);
  }
}

/// Returns whether all fit in a byte.
bool narrow(std::span<const int64_t> numbers, uint8_t* HWY_RESTRICT bytes) {
  uint64_t bits = 0;
  for (size_t i = 0; i < numbers.size(); ++i) {
    bits |= static_cast<uint64_t>(numbers[i]);
    bytes[i] = static_cast<uint8_t>(numbers[i]);
  }
  return bits <= UINT8_MAX;
}

bool are_legal(std::span<const Block> blocks, std::span<const uint8_t> actions) {
  uint8_t all = 1;
  for (size_t first = 0; first < actions.size(); first += kBlock) {
    const Row& legal = blocks[first / kBlock].legal;
    const size_t count = std::min<size_t>(actions.size() - first, kBlock);
    for (size_t i = 0; i < count; ++i) {
      uint8_t bit = 0;
      for (int pit = 0; pit < kMaxPits; ++pit) bit |= actions[first + i] == pit ? 1 << pit : 0;
      all = std::min<uint8_t>(all, bit & legal[i]);
    }
  }
  return all != 0;
}

}  // namespace kalaha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kalaha {

HWY_EXPORT(write_rows);
HWY_EXPORT(write_outcomes);
HWY_EXPORT(narrow);
HWY_EXPORT(are_legal);

void BatchEnvironment::write_positions(uint8_t* rows) const {
  KALAHA_DISPATCH(write_rows)(blocks_, size_, game_.rules.pits(), places_of(game_.rules), UINT8_MAX,
                              rows);
}

void BatchEnvironment::write_legal(bool* rows) const {
  const int pits = game_.rules.pits();
  KALAHA_DISPATCH(write_rows)(blocks_, size_, pits, pits, 1, reinterpret_cast<uint8_t*>(rows));
}

void BatchEnvironment::write_results(int16_t* rewards, Next* nexts) const {
  KALAHA_DISPATCH(write_outcomes)(blocks_, size_, rewards, nexts);
}

void BatchEnvironment::check_and_step(std::span<const uint8_t> actions) {
  check_one_each(actions.size());
  if (!KALAHA_DISPATCH(are_legal)(blocks_, actions))
    refuse(std::vector<int64_t>(actions.begin(), actions.end()));
  step(actions);
}

void BatchEnvironment::check_and_step(std::span<const int64_t> actions) {
  check_one_each(actions.size());
  std::vector<uint8_t> bytes(actions.size());
  if (!KALAHA_DISPATCH(narrow)(actions, bytes.data())) refuse(actions);
  check_and_step(bytes);
}

void BatchEnvironment::refuse(std::span<const int64_t> actions) const {
  int game = 0;
  while (game + 1 < size_ && is_legal(position(game), actions[game])) ++game;
  throw InputError("game {}: cannot play {}", game,
                   illegal_action(game_.rules, position(game), actions[game]));
}

}  // namespace kalaha
#endif
