#include "evaluation/matches/evidence.h"

#include <algorithm>

#include "support/text/numbers.h"

namespace kalaha {
namespace {

/// With few openings, a player that varies only now and then gets this many chances to show it.
constexpr size_t kLeastRepeats = 16;

uint64_t fingerprint(const GamePair& pair) {
  uint64_t print = pair.games[0].start.hash();
  for (const GameRecord& game : pair.games) {
    for (const int pit : game.moves) print = scramble(print + uint64_t(pit) + 1);
    print = scramble(print + kMaxPits + 1);
  }
  return print;
}

}  // namespace

int Conduct::forfeits() const {
  int games = 0;
  for (const auto& [kind, fault] : faults) games += fault.games;
  return games;
}

bool Umpire::count(const GamePair& pair, Match& match) {
  if (may_repeat_ && !seen_.insert(fingerprint(pair)).second) {
    ++match.repeats;
    ++repeats_in_a_row_;
    return false;
  }
  repeats_in_a_row_ = 0;
  int half_points = 0;
  for (int seat = 0; seat < 2; ++seat) {
    const GameRecord& game = pair.games[seat];
    int result = result_of(pair.margins[seat]);
    if (game.forfeited_by >= 0) {
      result = game.forfeited_by == seat ? -1 : 1;
      // What the program printed is in quotes, and what follows that varies from game to game.
      const std::string kind = game.note.substr(0, game.note.find('\''));
      Conduct::Fault& fault = match.conduct[result < 0 ? 0 : 1].faults[kind];
      if (fault.games++ == 0) fault.first = game.note;
    }
    half_points += result + 1;
    match.by_seat[seat] =
        match.by_seat[seat] + Tally{int(result > 0), int(result == 0), int(result < 0)};
  }
  match.half_points.push_back(static_cast<uint8_t>(half_points));
  ++match.results.counts[half_points];
  return true;
}

bool Umpire::has_seen_all() const {
  return repeats_in_a_row_ >= std::max(openings_, kLeastRepeats);
}

std::vector<std::string> describe_forfeits(const Match& match,
                                           const std::array<std::string, 2>& names) {
  std::vector<std::string> lines;
  for (int side = 0; side < 2; ++side) {
    for (const auto& [kind, fault] : match.conduct[side].faults) {
      const bool varies = fault.games > 1 && kind != fault.first;
      lines.push_back(fmt::format("{} forfeited {} against {}: {}it {}", names[side],
                                  counted(fault.games, "game"), names[1 - side],
                                  varies ? "in the first, " : "", fault.first));
    }
  }
  return lines;
}

}  // namespace kalaha
