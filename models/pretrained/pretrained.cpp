// The models that ship inside the program. Each file here is named after its rules.
#include <algorithm>
#include <map>
#include <mutex>

#include "models/model.h"
#include "models/pretrained_files.h"

namespace kalaha {

constexpr int kPretrainedPits = 6;

const Model* shipped_model(const Rules& rules, ModelSize size) {
  if (rules.pits() != kPretrainedPits) return nullptr;
  const std::string wanted =
      to_string(rules.switches()) + (size == ModelSize::kSmall ? "-small" : "");
  // Never freed, since a host may exit while another of its threads is still thinking.
  static auto& parsed = *new std::map<std::string, Model>();
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  for (const auto& [name, bytes] : pretrained_files()) {
    if (Path(name).stem() != wanted) continue;
    if (!parsed.contains(wanted)) parsed.emplace(wanted, parse_model(bytes));
    return &parsed.at(wanted);
  }
  return nullptr;
}

const Model& shipped_model_for(const Game& game, ModelSize size) {
  const Model* model = shipped_model(game.rules, size);
  if (model == nullptr ||
      std::ranges::count(known_stones(model->game, model->shape), game.stones) == 0)
    throw NoPretrainedModel(game);
  return *model;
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

std::optional<Model> pretrained_model(const Rules& rules) {
  const Model* model = shipped_model(rules, ModelSize::kLarge);
  return model != nullptr ? std::optional(*model) : std::nullopt;
}

}  // namespace kalaha
