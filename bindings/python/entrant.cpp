#include "bindings/python/entrant.h"

#include "agents/baselines/baselines.h"
#include "agents/policy_player.h"
#include "bindings/python/caller.h"

namespace kalaha::python {

std::vector<DeclaredGame> Entrant::declared_games() const {
  std::vector<DeclaredGame> all = games_declared_by({spec});
  if (own_game) all.insert(all.begin(), *own_game);
  return all;
}

Player Entrant::prepare(const Game& game, PlayerFactory& factory) const {
  if (!policy) {
    Player player = factory.prepare(spec);
    if (player.draws_lots && seed != kUsualSeed)
      player.make = [make = player.make, own = seed] { return make_seeded(make(), own); };
    return player;
  }
  const auto ask = [function = policy, game](std::span<const Position> positions) {
    std::vector<int64_t> actions;
    in_python([&] {
      const auto answer =
          nb::cast<Given<int64_t, 1>>(function(rows_of(game.rules, positions), Game(game)));
      actions.assign(answer.data(), answer.data() + answer.size());
    });
    return actions;
  };
  return policy_player(spec.label, game.rules, ask);
}

Game game_for(const std::optional<Game>& wanted, const std::vector<Entrant>& entrants,
              std::vector<DeclaredGame> files) {
  GameOptions options = options_for(wanted);
  const bool is_open = !wanted && files.empty();
  for (const Entrant& entrant : entrants) {
    std::ranges::copy(entrant.declared_games(), std::back_inserter(files));
    if (!is_open || !entrant.own_game || !entrant.insists) continue;
    const int stones = entrant.own_game->game.stones;
    if (options.stones.value_or(stones) != stones)
      throw InputError(
          "the players are for different games, of {} and of {} stones a pit; give the game",
          options.stones.value_or(0), stones);
    options.stones = stones;
  }
  return choose_game(options, files, warn);
}

void Limits::run(const std::function<void(const SolverResources&)>& work) const {
  run_aside([&] {
    ThreadPool pool(threads);
    work({&pool, memory, {}, {cache_folder(), warn}});
  });
}

}  // namespace kalaha::python
