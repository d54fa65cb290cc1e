// Turns named agents into players for one game.
#pragma once

#include <map>

#include "agents/agent_spec.h"
#include "agents/exact/solver.h"

namespace kalaha {

/// Players from one factory share their endgame tables and their solver.
class PlayerFactory {
 public:
  PlayerFactory(const Game& game, SolverResources resources)
      : game_(game), resources_(std::move(resources)) {}

  /// Throws InputError if there is no such player for the game.
  void check(const AgentSpec& spec) const;
  /// So do these, which may also build an endgame table.
  Player prepare(const AgentSpec& spec);
  std::vector<Player> prepare(const std::vector<AgentSpec>& specs);
  /// For someone who is waiting for a move, where `prepare` is for measuring. An agent with a time
  /// does not wait for its table to be built, and uses as much of it as there is.
  Player prepare_to_play(const AgentSpec& spec);

 private:
  Player prepare_network(const AgentSpec& spec, Budget budget);
  Player prepare_unhandicapped(const AgentSpec& spec, Budget budget);

  Game game_;
  SolverResources resources_;
  std::shared_ptr<Solver> solver_;
  std::map<int, std::shared_ptr<const EndgameTable>> tables_;
};

}  // namespace kalaha
