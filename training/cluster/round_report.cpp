#include "training/cluster/round_report.h"

#include "support/formats/checksum.h"
#include "training/reporting/kept_games.h"

namespace kalaha {
namespace {

struct RoundReport {
  Losses losses;
  int64_t simulations;
  uint64_t weights_checksum;
};

struct GameSummary {
  int32_t positions;
  int32_t plies;
  int32_t first_player_margin;
};

/// Returns false for a game past the run's limit.
bool count_game(const GameSummary& game, RunState& state) {
  Progress& progress = state.progress;
  if (progress.games == state.config.stop.games && progress.games > 0) return false;
  progress.games += 1;
  progress.positions += game.positions;
  progress.samples_owed += state.config.learner.reuse * game.positions;
  progress.interim.games += 1;
  progress.interim.plies += game.plies;
  progress.interim.first_player_points += (result_of(game.first_player_margin) + 1) / 2.0;
  return true;
}

/// All took the same steps, but processors of different makes can round them differently.
void keep_in_step(Model& model, const std::vector<RoundReport>& reports, Cluster& cluster) {
  const auto agrees = [&](const RoundReport& report) {
    return report.weights_checksum == reports[0].weights_checksum;
  };
  if (std::ranges::all_of(reports, agrees)) return;
  cluster.count_round_out_of_step();
  const size_t copies = cluster.is_first() ? cluster.ranks() : 0;
  model = parse_model(cluster.scatter(std::vector(copies, serialize(model))));
}

}  // namespace

std::vector<const FinishedGame*> count_round(RunState& state, const std::vector<Shard>& shards,
                                             LearnerState& learned, const Losses& losses,
                                             Cluster& cluster) {
  RoundReport own = {losses, 0, cluster.ranks() > 1 ? crc32c(bytes_of(learned.model.weights)) : 0};
  std::vector<const FinishedGame*> finished;
  std::vector<GameSummary> summaries;
  for (const Shard& shard : shards) {
    own.simulations += shard.simulations;
    for (const FinishedGame& game : shard.finished) {
      finished.push_back(&game);
      summaries.push_back({int32_t(game.samples.size()), game.plies, game.first_player_margin});
    }
  }
  const std::vector<RoundReport> reports = cluster.one_from_each(own);
  const std::vector<std::vector<GameSummary>> games = cluster.lists_from_each(summaries);

  Progress& progress = state.progress;
  const int64_t steps = learned.steps - state.learner.steps;
  const int64_t games_before = progress.games;
  progress.rounds += 1;
  progress.interim.steps += steps;
  progress.samples_owed -= static_cast<double>(steps * state.config.learner.batch_size);
  for (int rank = 0; rank < cluster.ranks(); ++rank) {
    progress.simulations += reports[rank].simulations;
    progress.interim.simulations += reports[rank].simulations;
    progress.interim.losses += reports[rank].losses;
    size_t counted = 0;
    for (const GameSummary& game : games[rank]) counted += size_t{count_game(game, state)};
    if (rank == cluster.rank()) finished.resize(counted);
  }
  if (cluster.is_first()) keep_some_games(finished, games_before, state);
  learned.model.games = progress.games;
  keep_in_step(learned.model, reports, cluster);
  return finished;
}

}  // namespace kalaha
