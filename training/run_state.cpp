#include "training/run_state.h"

#include <algorithm>

namespace kalaha {

void Progress::count_round(int64_t steps, int64_t round_simulations, const Losses& losses) {
  rounds += 1;
  simulations += round_simulations;
  interim.steps += steps;
  interim.simulations += round_simulations;
  interim.losses += losses;
}

void Progress::count_game(const FinishedGame& game) {
  games += 1;
  positions += game.positions;
  interim.games += 1;
  interim.plies += game.plies;
  interim.first_player_points += (result_of(game.first_player_margin) + 1) / 2.0;
}

RunState initial_state(const Config& config, Model model) {
  model.games = 0;
  return {config,
          {},
          start_learning(std::move(model)),
          Replay(config.learner.window),
          first_games(config)};
}

void reconfigure(RunState& state, const Config& config) {
  const bool new_limits = config.stop != state.config.stop;
  state.config = config;
  if (!new_limits) return;
  Progress& progress = state.progress;
  progress.origin = {progress.games, state.learner.steps, progress.seconds};
  progress.finished = progress.finished && limit_reached(state);
}

bool limit_reached(const RunState& state) {
  const Limits& limits = state.config.stop;
  return (limits.games > 0 && state.progress.games >= limits.games) ||
         (limits.seconds > 0 && state.progress.seconds >= limits.seconds - state.closing_seconds);
}

double schedule_fraction(const RunState& state) {
  if (limit_reached(state)) return 1;
  const Progress& progress = state.progress;
  const auto fraction = [](double now, double origin, double limit) {
    return limit > 0 ? (now - origin) / (limit - origin) : 0;
  };
  return std::max(fraction(double(progress.games), double(progress.origin.games),
                           double(state.config.stop.games)),
                  fraction(progress.seconds, progress.origin.seconds,
                           state.config.stop.seconds - state.closing_seconds));
}

double learning_rate(const RunState& state, int64_t step) {
  const LearnerConfig& learner = state.config.learner;
  const double warmth = double(step - state.progress.origin.steps + 1) / (learner.warmup_steps + 1);
  return learner.learning_rate * std::min(warmth, 1.0) * (1 - schedule_fraction(state));
}

}  // namespace kalaha
