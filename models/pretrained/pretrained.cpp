// The models that ship inside the program. Each file here is named after its rules.
#include "models/model.h"
#include "models/pretrained_files.h"

namespace kalaha {

static std::optional<Model> shipped_model(const Rules& rules, const std::string& suffix) {
  for (const auto& [name, bytes] : pretrained_files()) {
    if (Path(name).stem() != to_string(rules.switches()) + suffix) continue;
    if (Model model = parse_model(bytes); model.game.rules == rules) return model;
  }
  return std::nullopt;
}

std::optional<Model> pretrained_model(const Rules& rules) { return shipped_model(rules, ""); }

std::optional<Model> small_pretrained_model(const Rules& rules) {
  return shipped_model(rules, "-small");
}

Model require_pretrained_model(const Game& game) {
  std::optional<Model> model = pretrained_model(game.rules);
  if (!model) throw NoPretrainedModel("no pretrained model ships for {}", to_string(game));
  return std::move(*model);
}

}  // namespace kalaha
