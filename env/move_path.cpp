#include "env/move_path.h"

#include <numeric>

#include "env/notation.h"

namespace kalaha {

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
