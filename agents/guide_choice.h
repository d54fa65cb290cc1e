// The solver's guide as users name it: a network, or `none`.
#pragma once

#include "agents/agent_spec.h"
#include "agents/exact/solver.h"

namespace kalaha {

class GuideChoice {
 public:
  /// Leaves it to the solver.
  GuideChoice() = default;
  /// Throws InputError.
  explicit GuideChoice(const std::string& name);
  /// `carriers` say which game it is for.
  GuideChoice(AgentSpec network, std::vector<GameCarrier> carriers);

  const std::vector<GameCarrier>& carriers() const { return carriers_; }
  /// It throws NoPretrainedModel if that is named, and none ships for the rules.
  GuideSource source() const;

 private:
  bool is_none_ = false;
  std::optional<AgentSpec> network_;
  std::vector<GameCarrier> carriers_;
};

}  // namespace kalaha
