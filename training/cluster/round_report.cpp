#include "training/cluster/round_report.h"

#include "support/formats/checksum.h"
#include "support/mapped.h"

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

/// All took the same steps, but processors of different makes can round them differently, and
/// a network's buffers follow each rank's own batches.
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

void merge_with_other_ranks(Round& round, Cluster& cluster) {
  if (cluster.ranks() == 1) return;
  Model& model = round.learned.model;
  const std::vector<RoundReport> reports = cluster.one_from_each(
      RoundReport{std::exchange(round.losses, {}), std::exchange(round.simulations, 0),
                  crc32c(bytes_of(model.weights))});
  std::vector<FinishedGame> own = std::exchange(round.finished, {});
  const auto summaries = mapped(own, [](const FinishedGame& game) {
    return GameSummary{game.positions, game.plies, game.first_player_margin};
  });
  const std::vector<std::vector<GameSummary>> games = cluster.lists_from_each(summaries);

  for (int rank = 0; rank < cluster.ranks(); ++rank) {
    round.losses += reports[rank].losses;
    round.simulations += reports[rank].simulations;
    if (rank == cluster.rank()) {
      std::ranges::move(own, std::back_inserter(round.finished));
      continue;
    }
    for (const auto& [positions, plies, margin] : games[rank])
      round.finished.push_back({{}, positions, plies, margin});
  }
  keep_in_step(model, reports, cluster);
}

}  // namespace kalaha
