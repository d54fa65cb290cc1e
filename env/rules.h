// Which game is played: the rule switches, the size of the board, and their names.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kalaha {

constexpr int kMaxPits = 7;
constexpr int kMaxStonesPerPit = 12;
constexpr int kMaxStones = 2 * kMaxPits * kMaxStonesPerPit;

/// What a last stone in an empty pit on the mover's side takes.
enum class Capture : uint8_t {
  kOpposite,  ///< The opposite stones; the landing stone stays.
  kBoth,      ///< The landing stone too, provided that the opposite pit holds stones.
  kAlways,    ///< As kBoth, also when the opposite pit is empty.
  kNone,
};

/// Who gets the stones on the board when one side is empty.
enum class Leftovers : uint8_t { kEmptySide, kOwner };

/// Where a last stone that joins others lifts them all, and the sowing goes on.
enum class Relay : uint8_t { kNone, kOwn, kAny };

/// The defaults are Danish Kalaha.
struct Switches {
  Capture capture = Capture::kOpposite;
  Leftovers leftovers = Leftovers::kEmptySide;
  Relay relay = Relay::kNone;
  bool operator==(const Switches&) const = default;
};

/// The effect of sowing some number of stones from some pit, in the words of a `Position`.
struct Sowing {
  uint64_t own;       ///< To add to the mover's word; it also empties the pit.
  uint64_t opponent;  ///< To add to the opponent's word.
  int landing;        ///< The mover's pit that gets the last stone, kInStore or kOnFarSide.
  int far_pit;        ///< With kOnFarSide, the opponent's pit that gets it.
  static constexpr int kInStore = 7;
  static constexpr int kOnFarSide = 8;
};

/// All that decides what a move does. Cheap to copy.
class Rules {
 public:
  Rules() : Rules({}, 6) {}
  /// Throws InputError unless there are 1 to kMaxPits.
  Rules(Switches switches, int pits);

  Switches switches() const { return switches_; }
  int pits() const { return pits_; }
  bool has_relay() const { return switches_.relay != Relay::kNone; }
  const Sowing& sowing(int pit, int stones) const { return sowings_[0][stones][pit]; }
  /// Plays the rest of a relay, if there is one, on sides that have had the sowing `lap`. Returns
  /// the landing of the very last stone.
  int sow_on(const Sowing* lap, uint64_t& own, uint64_t& opponent) const;
  bool operator==(const Rules&) const = default;

  using SowingTable = std::array<std::array<Sowing, kMaxPits + 1>, kMaxStones + 1>;

 private:
  Switches switches_;
  int pits_;
  const SowingTable* sowings_;  ///< From the mover's pits, and then from the opponent's.
};

// It ends, since each time round leaves a stone in the store.
[[gnu::always_inline]] inline int Rules::sow_on(const Sowing* lap, uint64_t& own,
                                                uint64_t& opponent) const {
  if (!has_relay()) [[likely]]
    return lap->landing;
  while (lap->landing != Sowing::kInStore) {
    const bool is_far = lap->landing == Sowing::kOnFarSide;
    const int pit = is_far ? lap->far_pit : lap->landing;
    const uint64_t stones = (is_far ? opponent : own) >> (8 * pit) & 255;
    if (stones <= 1 || (is_far && switches_.relay == Relay::kOwn)) break;
    lap = &sowings_[int{is_far}][stones][pit];
    own += lap->own;
    opponent += lap->opponent;
  }
  return lap->landing;
}

/// Rules and a starting position.
struct Game {
  Rules rules;
  int stones = 4;  ///< In each pit at the start.

  int total_stones() const { return 2 * rules.pits() * stones; }
  bool operator==(const Game&) const = default;
};

/// Throws InputError unless there are 1 to kMaxStonesPerPit.
void check_game(const Game& game);

std::vector<std::string> preset_names();
/// What `parse_switches` takes, in words.
std::string rules_help();

/// Reads a preset's name, or switches such as `capture=both,leftovers=owner`.
Switches parse_switches(std::string_view text);
/// The preset's name where there is one.
std::string to_string(Switches switches);

std::string to_string(Capture capture);
std::string to_string(Leftovers leftovers);
std::string to_string(Relay relay);
/// How the board is drawn. Danish play is clockwise, and the other presets go the other way.
bool is_clockwise(Switches switches);

/// Reads `rules=kalah pits=6 stones=4`. What is left out has its default.
Game parse_game(std::string_view text);
std::string to_string(const Game& game);

}  // namespace kalaha
