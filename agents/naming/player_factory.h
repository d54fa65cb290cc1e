// Turns named agents into players for one game.
#pragma once

#include <map>

#include "agents/exact/solver.h"
#include "agents/naming/agent_spec.h"

namespace kalaha {

/// Someone who waits for a move should not wait for a timed agent's table too: it then grows in
/// the background, and the agent uses what there is. A measurement needs it whole from the start.
/// An agent for playing may also be kept across a fork.
enum class Purpose : uint8_t { kMeasuring, kPlaying };

/// Players from one factory share their endgame tables and their solver.
class PlayerFactory {
 public:
  PlayerFactory(const Game& game, SolverResources resources, Purpose purpose = Purpose::kMeasuring)
      : game_(game), resources_(std::move(resources)), purpose_(purpose) {}

  /// Throws InputError if there is no such player for the game.
  void check(const AgentSpec& spec) const;
  /// So do these, which may also build an endgame table.
  Player prepare(const AgentSpec& spec);
  std::vector<Player> prepare(const std::vector<AgentSpec>& specs);

 private:
  Player prepare_at_its_level(const AgentSpec& spec);
  Player prepare_unhandicapped(const AgentSpec& spec);
  Player prepare_network(const AgentSpec& spec);
  std::shared_ptr<const EndgameTable> whole_table(int stones);

  Game game_;
  SolverResources resources_;
  Purpose purpose_;
  std::shared_ptr<Solver> solver_;
  std::map<int, std::shared_ptr<const EndgameTable>> tables_;
};

}  // namespace kalaha
