// Kalaha's sowing, stone by stone: into the tables that `play` looks up, and as steps to be shown.
#include <mutex>
#include <numeric>

#include "env/move_path.h"
#include "env/notation.h"
#include "support/error.h"

namespace kalaha {
namespace {

/// Walks the ring of the mover's pits, the mover's store and the opponent's pits.
Sowing sow_by_hand(int pits, int side, int pit, int stones) {
  const auto one_in = [](int byte) { return uint64_t{1} << (8 * byte); };
  Sowing sowing = {0, 0, Sowing::kOnFarSide, 0};
  (side == 0 ? sowing.own : sowing.opponent) -= one_in(pit) * static_cast<uint64_t>(stones);
  for (int step = 1; step <= stones; ++step) {
    const int place = (side * (pits + 1) + pit + step) % (2 * pits + 1);
    if (place > pits) {
      sowing.landing = Sowing::kOnFarSide;
      sowing.far_pit = place - pits - 1;
      sowing.opponent += one_in(sowing.far_pit);
    } else {
      sowing.landing = place == pits ? Sowing::kInStore : place;
      sowing.own += one_in(sowing.landing);
    }
  }
  return sowing;
}

const Rules::SowingTable* sowing_tables(int pits) {
  if (pits < 1 || pits > kMaxPits)
    throw InputError("a board has 1 to {} pits a side, not {}", kMaxPits, pits);
  // Never freed, since a host may exit while another of its threads is still thinking.
  static std::array<std::array<Rules::SowingTable, 2>, kMaxPits> tables;
  static std::array<std::once_flag, kMaxPits> filled;
  std::call_once(filled[pits - 1], [pits] {
    for (int side = 0; side < 2; ++side) {
      for (int stones = 0; stones <= kMaxStones; ++stones) {
        for (int pit = 0; pit < pits; ++pit)
          tables[pits - 1][side][stones][pit] = sow_by_hand(pits, side, pit, stones);
      }
    }
  });
  return tables[pits - 1].data();
}

}  // namespace

Rules::Rules(Switches switches, int pits)
    : switches_(switches), pits_(pits), sowings_(sowing_tables(pits)) {}

std::vector<PathStep> path_of(const Rules& rules, Position position, int pit) {
  using enum PathStep::Kind;
  const int pits = rules.pits();
  const std::array stores = {pits, 2 * pits + 1};
  std::array<int, kMaxPlaces> board{};
  write_numbers(rules, position, board.data());
  std::vector<PathStep> path;
  const auto carry = [&](PathStep::Kind kind, int from, int to, int stones) {
    if (stones > 0) path.push_back({kind, from, to, stones});
    board[from] -= stones;
    board[to] += stones;
  };

  const auto sow = [&](int from) {
    int place = from;
    for (int hand = board[from]; hand > 0; --hand) {
      place = (place + 1) % stores[1];
      carry(kSow, from, place, 1);
    }
    return place;
  };
  const auto relays_at = [&](int place) {
    const bool may = place < pits ? rules.has_relay() : rules.switches().relay == Relay::kAny;
    return may && place != stores[0] && board[place] > 1;
  };

  int landing = sow(pit);
  for (; relays_at(landing); landing = sow(landing))
    carry(kRelay, landing, landing, board[landing]);
  if (const int captured = play(rules, position, pit).captured; captured > 0) {
    const int facing = 2 * pits - landing;
    const int opposite = board[facing];
    carry(kCapture, facing, stores[0], opposite);
    carry(kCapture, landing, stores[0], captured - opposite);
  }
  const auto is_empty = [&](int side) {
    return std::reduce(&board[stores[side] - pits], &board[stores[side]]) == 0;
  };
  if (!is_empty(0) && !is_empty(1)) return path;
  const int side = is_empty(0) ? 1 : 0;
  const int store = stores[rules.switches().leftovers == Leftovers::kOwner ? side : 1 - side];
  for (int place = stores[side] - pits; place < stores[side]; ++place)
    carry(kLeftovers, place, store, board[place]);
  return path;
}

}  // namespace kalaha
