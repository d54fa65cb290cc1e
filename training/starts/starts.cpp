#include "training/starts/starts.h"

#include "training/streams.h"

namespace kalaha {

GameInFlight::Head Starts::next(const Config& config, Random random) const {
  if (!weak_spots.empty() && random.chance(config.selfplay.certify_share)) {
    GameInFlight::Head head = weak_spots[random.below(static_cast<int>(weak_spots.size()))];
    head.random = random;
    return head;
  }
  Game game = config.game;
  if (const std::vector<int>& more = config.network.more_stones;
      !more.empty() && random.chance(0.5)) {
    game.stones = more[random.below(static_cast<int>(more.size()))];
  }
  GameInFlight::Head head = {start_position(game), random};
  for (int left = head.random.below(config.selfplay.opening_moves + 1); left > 0; --left) {
    const Outcome outcome =
        play(game.rules, head.position, legal_moves(head.position).pick(head.random));
    if (outcome.next == Next::kOver) break;
    head.advance(outcome.after, outcome.next);
  }
  return head;
}

std::vector<GameInFlight> first_games(const Config& config) {
  std::vector<GameInFlight> games(config.selfplay.parallel_games);
  for (uint64_t slot = 0; GameInFlight& game : games)
    game.head = Starts().next(config, Random(uint64_t(config.seed), {kSelfPlayStream, slot++}));
  return games;
}

}  // namespace kalaha
