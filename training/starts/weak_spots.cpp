// Finds the weak spots of `Starts`.
#include "agents/network_agent.h"
#include "evaluation/truth/certify.h"
#include "training/run_state.h"

namespace kalaha {

constexpr size_t kMostLines = 200;

void refresh_starts(RunState& state, const Learner& learner, Cluster& cluster, ThreadPool& pool) {
  const Config& config = state.config;
  const int64_t every = config.selfplay.certify_every;
  if (every == 0) state.starts.weak_spots.clear();
  if (every == 0 || state.progress.games / every == state.progress.certified_at / every) return;

  const Player player =
      network_player("", {learner.player(state.learner.model), {kDefaultSimulations}});
  const CertifySettings settings = {.decisions = config.selfplay.certify_decisions,
                                    .failures_wanted = kMostLines};
  Certificate certificate;
  cluster.together([&] { certificate = certify(config.game, player, settings, pool); });
  state.starts.weak_spots.clear();
  for (const GameRecord& line : certificate.failures) {
    const std::vector<GameState> states = replay(config.game.rules, line);
    for (int ply = 0; ply < std::ssize(line.moves); ++ply) {
      state.starts.weak_spots.push_back({states[ply].position, {}, states[ply].seat, ply});
    }
  }
  state.progress.certified_at = state.progress.games;
}

}  // namespace kalaha
