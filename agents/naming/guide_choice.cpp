#include "agents/naming/guide_choice.h"

#include "models/libtorch.h"
#include "support/text/text.h"

namespace kalaha {

GuideChoice::GuideChoice(const std::string& name) : is_none_(lower(name) == "none") {
  if (is_none_) return;
  const AgentSpec network = parse_model_name(name);
  *this = GuideChoice(network, games_declared_by({network}));
}

GuideChoice::GuideChoice(AgentSpec network, std::vector<DeclaredGame> declared)
    : declared_(std::move(declared)) {
  if (network.callback) throw InputError("a guide must be a model file, or pretrained");
  if (!is_network(network)) throw InputError("{} is not a network", quote(network.label));
  if (network.model) check_can_run(*network.model);
  network.size = network.size.value_or(ModelSize::kSmall);
  network_ = std::move(network);
}

GuideSource GuideChoice::source() const {
  if (is_none_) return [](const Rules& /*rules*/) { return nullptr; };
  if (!network_) return nullptr;
  return [spec = *network_](const Rules& rules) { return network_of(model_of(spec, {rules})); };
}

}  // namespace kalaha
