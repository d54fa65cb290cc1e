// Whoever is to play: a named agent or a Python policy, and what it may use of the machine.
#pragma once

#include "agents/naming/player_factory.h"
#include "bindings/python/module.h"

namespace kalaha::python {

struct Entrant {
  static constexpr uint64_t kUsualSeed = 1;

  AgentSpec spec;     ///< Only its label, for a policy.
  nb::handle policy;  ///< Null for a named agent. The package keeps it alive.
  /// If it comes from an agent that is ready for a game, or is a policy that knows its own.
  std::optional<DeclaredGame> own_game = std::nullopt;
  /// Its user chose that game, so its stones count for more than those of a model or a default.
  bool insists = false;
  /// That of an `Agent`. With the usual one it draws its lots as its name would.
  uint64_t seed = kUsualSeed;

  std::vector<DeclaredGame> declared_games() const;
  /// For work under `run_aside`.
  Player prepare(const Game& game, PlayerFactory& factory) const;
};

/// `choose_game` for `entrants` and their models, after the `files` that carry a game. Throws
/// InputError if nothing else decides, and two of them insist on different games.
Game game_for(const std::optional<Game>& wanted, const std::vector<Entrant>& entrants,
              std::vector<DeclaredGame> files = {});

struct Limits {
  int threads;
  uint64_t memory;

  /// `run_aside`, with a pool that lasts only for the call, so that a process may fork afterwards.
  void run(const std::function<void(const SolverResources&)>& work) const;
};

}  // namespace kalaha::python
