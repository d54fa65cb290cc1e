#include "training/self_play.h"

#include "env/batch.h"
#include "training/config.h"
#include "training/starts/starts.h"
#include "training/td_targets.h"

namespace kalaha {

std::vector<Sample> result_targets(std::span<const Step> steps) {
  std::vector<Sample> samples(steps.size());
  float result = 0;
  for (size_t i = steps.size(); i-- > 0;) {
    result = back_up(steps[i].reward, steps[i].next, result);
    samples[i] = steps[i].sample.with_value(result);
  }
  return samples;
}

void play_shard(const Config& config, const Starts& starts, Search& search, int move_count,
                Shard& shard) {
  const SelfPlayConfig& selfplay = config.selfplay;
  const int count = static_cast<int>(shard.games.size());
  BatchEnvironment environment(config.game, count);  // `play`, for all of the games at once.
  for (int i = 0; i < count; ++i) environment.set_position(i, shard.games[i].head.position);
  std::vector<Root> roots(count);
  std::vector<SearchResult> results(count);
  std::vector<uint8_t> moves(count);

  for (int move = 0; move < move_count; ++move) {
    for (int i = 0; auto& [head, steps] : shard.games)
      roots[i++] = {head.position, &head.random, static_cast<int>(steps.size())};
    search.search(roots, results);
    for (int i = 0; i < count; ++i) {
      Random& random = *roots[i].random;
      const bool at_random = random.chance(selfplay.random_moves);
      moves[i] = uint8_t(at_random ? environment.legal(i).pick(random) : results[i].move);
      for (const int visits : results[i].visits) shard.simulations += visits;
    }
    environment.step(moves);

    for (int i = 0; i < count; ++i) {
      auto& [head, steps] = shard.games[i];
      const Next next = environment.next(i);
      const int margin = environment.margin(i);
      steps.push_back({Sample::of(head.position, results[i].policy).with_value(results[i].value),
                       reward(config.network.value, environment.reward(i), next, margin), next,
                       uint8_t(moves[i] != results[i].best_move)});
      head.advance(environment.position(i), next);
      if (next != Next::kOver) continue;
      shard.finished.push_back({selfplay.value_target == ValueTarget::kResult
                                    ? result_targets(steps)
                                    : td_targets(steps, static_cast<float>(selfplay.lambda)),
                                int(steps.size()), head.plies, head.seat == 0 ? margin : -margin,
                                head.seat, moves[i]});
      head = starts.next(config, Random(head.random.bits()));
      steps.clear();
      environment.set_position(i, head.position);
    }
  }
}

}  // namespace kalaha
