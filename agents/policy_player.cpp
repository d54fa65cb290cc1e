#include "agents/policy_player.h"

#include "env/notation.h"
#include "support/mapped.h"

namespace kalaha {
namespace {

class PolicyAgent : public Agent {
 public:
  PolicyAgent(const Rules& rules, Policy policy) : rules_(rules), policy_(std::move(policy)) {}

  void choose(std::span<Turn> turns) override {
    if (turns.empty()) return;
    const std::vector<Position> positions = mapped(turns, &Turn::position);
    const std::vector<int64_t> actions = policy_(positions);
    if (actions.size() != turns.size())
      throw InputError("the policy gave {} actions for {} positions", actions.size(), turns.size());
    for (size_t i = 0; i < turns.size(); ++i) {
      if (is_legal(positions[i], actions[i])) {
        turns[i].move = static_cast<int>(actions[i]);
      } else {
        turns[i].move = kNoMove;
        turns[i].fault = "chose " + illegal_action(rules_, positions[i], actions[i]);
      }
    }
  }

 private:
  Rules rules_;
  Policy policy_;
};

}  // namespace

Player policy_player(std::string name, const Rules& rules, Policy policy) {
  return {.name = std::move(name),
          .make = [rules, policy = std::move(
                              policy)] { return std::make_unique<PolicyAgent>(rules, policy); },
          .is_external = true,
          .batch = kCallbackBatch};
}

}  // namespace kalaha
