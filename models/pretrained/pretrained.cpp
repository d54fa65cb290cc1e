// The models that ship inside the program. Each file here is named after its rules.
#include <algorithm>

#include "models/model.h"
#include "models/pretrained_files.h"

namespace kalaha {

constexpr int kPretrainedPits = 6;

static std::optional<Model> shipped_model(const Rules& rules, const std::string& suffix) {
  for (const auto& [name, bytes] : pretrained_files()) {
    if (Path(name).stem() == to_string(rules.switches()) + suffix &&
        rules.pits() == kPretrainedPits)
      return parse_model(bytes);
  }
  return std::nullopt;
}

std::vector<Rules> pretrained_rules() {
  std::vector<Rules> all;
  for (const char* name :
       {"kalaha", "kalah", "kalah-empty-capture", "capture=both,leftovers=empty-side", "avalanche"})
    all.emplace_back(parse_switches(name), kPretrainedPits);
  return all;
}

std::optional<Rules> nearest_pretrained_rules(const Rules& rules) {
  if (rules.pits() != kPretrainedPits) return std::nullopt;
  // Relays change what the inputs mean, and the leftovers turn the endgame round.
  return std::ranges::min(pretrained_rules(), {}, [&](const Rules& shipped) {
    const Switches a = rules.switches();
    const Switches b = shipped.switches();
    return std::tuple(rules.has_relay() != shipped.has_relay(), a.leftovers != b.leftovers,
                      std::abs(int(a.capture) - int(b.capture)));
  });
}

std::optional<Model> pretrained_model(const Rules& rules) { return shipped_model(rules, ""); }

std::optional<Model> small_pretrained_model(const Rules& rules) {
  return shipped_model(rules, "-small");
}

Model require_pretrained_model(const Game& game) {
  std::optional<Model> model = pretrained_model(game.rules);
  if (!model) throw NoPretrainedModel(game);
  return std::move(*model);
}

}  // namespace kalaha
