#include "training/self_play.h"

#include <cmath>

#include "env/batch.h"

namespace kalaha {
namespace {

int16_t to_value_units(float value) {
  return static_cast<int16_t>(std::lrint(value / Sample::kValueUnit));
}

Sample sample_of(Position position, const SearchResult& result) {
  Sample sample = {position, {}, to_value_units(result.value)};
  for (int pit = 0; pit < kMaxPits; ++pit) {
    sample.policy[pit] =
        static_cast<uint16_t>(std::lrint(result.policy[pit] / Sample::kPolicyUnit));
  }
  return sample;
}

void advance(GameInFlight::Head& head, Position position, Next next) {
  head.position = position;
  head.seat ^= int(next == Next::kTurn);
  ++head.plies;
}

}  // namespace

GameInFlight new_game(const Config& config, std::span<const GameInFlight::Head> weak_spots,
                      Random random) {
  if (!weak_spots.empty() && random.chance(config.selfplay.certify_share)) {
    GameInFlight::Head head = weak_spots[random.below(static_cast<int>(weak_spots.size()))];
    head.random = random;
    return {head, {}};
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
    advance(head, outcome.after, outcome.next);
  }
  return {head, {}};
}

std::vector<Sample> samples_of(std::span<const Step> steps, float lambda) {
  std::vector<Sample> samples(steps.size());
  float target = 0;
  for (size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    const float searched = static_cast<float>(step.sample.value) * Sample::kValueUnit;
    target = step.explored != 0
                 ? searched
                 : std::lerp(searched, back_up(step.reward, step.next, target), lambda);
    samples[i] = step.sample;
    samples[i].value = to_value_units(target);
  }
  return samples;
}

std::vector<FinishedGame> play_shard(const Config& config,
                                     std::span<const GameInFlight::Head> weak_spots,
                                     GumbelSearch& search, std::span<GameInFlight> games) {
  const int count = static_cast<int>(games.size());
  const SelfPlayConfig& selfplay = config.selfplay;
  BatchEnvironment environment(config.game, count);
  std::vector<Position> roots(count);
  std::vector<Random> streams(count);
  std::vector<SearchResult> results(count);
  std::vector<uint8_t> moves(count);
  std::vector<FinishedGame> finished;
  for (int i = 0; i < count; ++i) environment.set_position(i, games[i].head.position);

  for (int move = 0; move < selfplay.moves_per_round; ++move) {
    for (int i = 0; i < count; ++i) {
      roots[i] = games[i].head.position;
      streams[i] = games[i].head.random;
    }
    search.search(roots, streams, selfplay.search, results);
    for (int i = 0; i < count; ++i) {
      const bool at_random = streams[i].chance(selfplay.random_moves);
      moves[i] =
          static_cast<uint8_t>(at_random ? environment.legal(i).pick(streams[i]) : results[i].move);
    }
    environment.step(moves);

    for (int i = 0; i < count; ++i) {
      GameInFlight& current = games[i];
      const Next next = environment.next(i);
      const int margin = environment.margin(i);
      current.steps.push_back({sample_of(roots[i], results[i]),
                               reward(config.network.value, environment.reward(i), next, margin),
                               next, uint8_t(moves[i] != results[i].best_move)});
      current.head.random = streams[i];
      advance(current.head, environment.position(i), next);
      if (next != Next::kOver) continue;
      finished.push_back({samples_of(current.steps, static_cast<float>(selfplay.lambda)),
                          current.head.plies, current.head.seat == 0 ? margin : -margin});
      current.head = new_game(config, weak_spots, Random(streams[i].bits())).head;
      current.steps.clear();
      environment.set_position(i, current.head.position);
    }
  }
  return finished;
}

}  // namespace kalaha
