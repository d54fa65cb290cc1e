#include "env/rules.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/mapped.h"
#include "support/text/numbers.h"
#include "support/text/text.h"

namespace kalaha {
namespace {

std::vector<std::string> capture_names() { return {"opposite", "both", "always", "none"}; }
std::vector<std::string> leftovers_names() { return {"empty-side", "owner"}; }
std::vector<std::string> relay_names() { return {"none", "own", "any"}; }

constexpr std::array<std::pair<std::string_view, Switches>, 4> kPresets = {{
    {"kalaha", {Capture::kOpposite, Leftovers::kEmptySide}},
    {"kalah", {Capture::kBoth, Leftovers::kOwner}},
    {"kalah-empty-capture", {Capture::kAlways, Leftovers::kOwner}},
    {"avalanche", {Capture::kNone, Leftovers::kOwner, Relay::kAny}},
}};

}  // namespace

void check_game(const Game& game) {
  if (game.stones < 1 || game.stones > kMaxStonesPerPit)
    throw InputError("a game starts with 1 to {} stones a pit, not {}", kMaxStonesPerPit,
                     game.stones);
}

std::vector<std::string> preset_names() {
  return mapped(kPresets, [](const auto& preset) { return std::string(preset.first); });
}

std::string rules_help() {
  return join(preset_names(), ", ") +
         ", or switches such as capture=both,leftovers=owner,relay=own";
}

Switches parse_switches(std::string_view text) {
  if (text.find('=') == std::string_view::npos) {
    for (const auto& [name, switches] : kPresets) {
      if (name == lower(trim(text))) return switches;
    }
    throw InputError("unknown rules {}; use {}", quote(text), rules_help());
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
    } else if (name == "relay") {
      switches.relay = static_cast<Relay>(choose(relay_names()));
    } else {
      throw InputError("unknown rule switch {}; there are capture, leftovers and relay",
                       quote(name));
    }
  }
  return switches;
}

std::string to_string(Switches switches) {
  for (const auto& [name, preset] : kPresets) {
    if (preset == switches) return std::string(name);
  }
  return fmt::format("capture={},leftovers={}{}", to_string(switches.capture),
                     to_string(switches.leftovers),
                     switches.relay == Relay::kNone ? "" : ",relay=" + to_string(switches.relay));
}

std::string to_string(Capture capture) { return capture_names()[size_t(capture)]; }
std::string to_string(Leftovers leftovers) { return leftovers_names()[size_t(leftovers)]; }
std::string to_string(Relay relay) { return relay_names()[size_t(relay)]; }

bool is_clockwise(Switches switches) {
  const auto has_them = [&](const auto& preset) { return preset.second == switches; };
  return switches == Switches() || std::ranges::none_of(kPresets, has_them);
}

std::string to_string(const Game& game) {
  return fmt::format("rules={} pits={} stones={}", to_string(game.rules.switches()),
                     game.rules.pits(), game.stones);
}

}  // namespace kalaha
