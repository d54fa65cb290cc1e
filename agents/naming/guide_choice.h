// The solver's guide as users name it: a network, or `none`.
#pragma once

#include "agents/exact/solver.h"
#include "agents/naming/agent_spec.h"

namespace kalaha {

class GuideChoice {
 public:
  /// Leaves it to the solver.
  GuideChoice() = default;
  /// Throws InputError.
  explicit GuideChoice(const std::string& name);
  /// `declared` says which game it is for.
  GuideChoice(AgentSpec network, std::vector<DeclaredGame> declared);

  const std::vector<DeclaredGame>& declared_games() const { return declared_; }
  /// It throws NoPretrainedModel if that is named, and none ships for the rules.
  GuideSource source() const;

 private:
  bool is_none_ = false;
  std::optional<AgentSpec> network_;
  std::vector<DeclaredGame> declared_;
};

}  // namespace kalaha
