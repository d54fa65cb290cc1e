#include "agents/guide_choice.h"

#include "support/text.h"

namespace kalaha {

GuideChoice::GuideChoice(const std::string& name) : is_none_(lower(name) == "none") {
  if (is_none_) return;
  const AgentSpec network = parse_model_name(name);
  *this = GuideChoice(network, carriers_of({network}));
}

GuideChoice::GuideChoice(AgentSpec network, std::vector<GameCarrier> carriers)
    : carriers_(std::move(carriers)) {
  if (!is_network(network)) throw InputError("{} is not a network", quote(network.label));
  network.size = network.size.value_or(ModelSize::kSmall);
  network_ = std::move(network);
}

GuideSource GuideChoice::source() const {
  if (is_none_) return [](const Rules& /*rules*/) { return nullptr; };
  if (!network_) return nullptr;
  return
      [spec = *network_](const Rules& rules) { return integer_network(model_of(spec, {rules})); };
}

}  // namespace kalaha
