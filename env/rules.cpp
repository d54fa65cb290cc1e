#include "env/rules.h"

#include <utility>
#include <vector>

#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace kalaha {
namespace {

std::vector<std::string> capture_names() { return {"opposite", "both", "always", "none"}; }
std::vector<std::string> leftovers_names() { return {"empty-side", "owner"}; }

constexpr std::array<std::pair<std::string_view, Switches>, 3> kPresets = {{
    {"kalaha", {Capture::kOpposite, Leftovers::kEmptySide}},
    {"kalah", {Capture::kBoth, Leftovers::kOwner}},
    {"kalah-empty-capture", {Capture::kAlways, Leftovers::kOwner}},
}};

/// Walks the ring of the mover's pits, the mover's store and the opponent's pits.
Sowing sow_by_hand(int pits, int pit, int stones) {
  const auto one_in = [](int byte) { return uint64_t{1} << (8 * byte); };
  Sowing sowing = {-(one_in(pit) * static_cast<uint64_t>(stones)), 0, Sowing::kOnFarSide};
  for (int step = 1; step <= stones; ++step) {
    const int place = (pit + step) % (2 * pits + 1);
    if (place > pits) {
      sowing.landing = Sowing::kOnFarSide;
      sowing.opponent += one_in(place - pits - 1);
    } else {
      sowing.landing = place == pits ? Sowing::kInStore : place;
      sowing.own += one_in(sowing.landing);
    }
  }
  return sowing;
}

const Rules::SowingTable& sowing_table(int pits) {
  if (pits < 1 || pits > kMaxPits)
    throw InputError("a board has 1 to {} pits a side, not {}", kMaxPits, pits);
  // Never freed, since a host may exit while another of its threads is still thinking.
  static const auto& tables = []() -> auto& {
    static std::array<Rules::SowingTable, kMaxPits> all;
    for (int size = 1; size <= kMaxPits; ++size) {
      for (int stones = 0; stones <= kMaxStones; ++stones) {
        for (int pit = 0; pit < size; ++pit) {
          all[size - 1][stones][pit] = sow_by_hand(size, pit, stones);
        }
      }
    }
    return all;
  }();
  return tables.at(pits - 1);
}

}  // namespace

Rules::Rules(Switches switches, int pits)
    : switches_(switches), pits_(pits), sowings_(&sowing_table(pits)) {}

void check_game(const Game& game) {
  if (game.stones < 1 || game.stones > kMaxStonesPerPit)
    throw InputError("a game starts with 1 to {} stones a pit, not {}", kMaxStonesPerPit,
                     game.stones);
}

Switches parse_switches(std::string_view text) {
  if (text.find('=') == std::string_view::npos) {
    for (const auto& [name, switches] : kPresets) {
      if (name == lower(trim(text))) return switches;
    }
    throw InputError(
        "unknown rules {}; use kalaha, kalah, kalah-empty-capture, or switches such as "
        "capture=both,leftovers=owner",
        quote(text));
  }
  Switches switches;
  std::string seen;
  for (const std::string_view part : words(text, ",")) {
    const Assignment assignment = split_assignment(part);
    const std::string& name = assignment.key;
    const auto choose = [&](const std::vector<std::string>& names) {
      if (seen.find(name) != std::string::npos) throw InputError("{} is given twice", name);
      seen += name;
      return in_context(name, [&] { return parse_choice(assignment.value, names); });
    };
    if (name == "capture") {
      switches.capture = static_cast<Capture>(choose(capture_names()));
    } else if (name == "leftovers") {
      switches.leftovers = static_cast<Leftovers>(choose(leftovers_names()));
    } else {
      throw InputError("unknown rule switch {}; there are capture and leftovers", quote(name));
    }
  }
  return switches;
}

std::string to_string(Switches switches) {
  for (const auto& [name, preset] : kPresets) {
    if (preset == switches) return std::string(name);
  }
  return fmt::format("capture={},leftovers={}", to_string(switches.capture),
                     to_string(switches.leftovers));
}

std::string to_string(Capture capture) { return capture_names()[size_t(capture)]; }
std::string to_string(Leftovers leftovers) { return leftovers_names()[size_t(leftovers)]; }

bool is_clockwise(Switches switches) {
  return switches == Switches() || !to_string(switches).starts_with("kalah");
}

std::string to_string(const Game& game) {
  return fmt::format("rules={} pits={} stones={}", to_string(game.rules.switches()),
                     game.rules.pits(), game.stones);
}

}  // namespace kalaha
