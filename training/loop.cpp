// The training loop: play, learn, evaluate, save.
//
// It goes in rounds. Self-play uses the weights, and the learner the replay, as they were when the
// round began. So both run at once, and it does not matter which thread finishes first.
#include "training/loop.h"

#include "agents/search/searches.h"

namespace kalaha {

/// A few moves in each of the shard's games.
static void play(const RunState& state, const Round& round, Shard& shard) {
  const std::unique_ptr<Search> search = make_search({round.network, state.config.selfplay.search});
  play_shard(state.config, state.starts, *search, round.moves, shard);
}

/// The steps that the games of earlier rounds have earned.
static void learn(const RunState& state, Round& round, Learner& learner, ThreadPool& pool) {
  const auto steps = int64_t(state.progress.samples_owed / state.config.learner.batch_size);
  std::vector<double> rates(steps);
  for (int64_t i = 0; i < steps; ++i) rates[i] = learning_rate(state, state.learner.steps + i);
  round.losses = learner.train(round.learned, state.replay, rates, pool);
  check_finite(round.learned, round.losses);
}

/// Until here the round has worked on copies, so one that is cut short leaves no trace.
static void store(RunState& state, Round& round) {
  const LearnerConfig& config = state.config.learner;
  Progress& progress = state.progress;
  const int64_t steps = round.learned.steps - state.learner.steps;
  progress.samples_owed -= double(steps * config.batch_size);
  progress.count_round(steps, round.simulations, round.losses);

  for (const FinishedGame& game : round.finished) {
    for (const Sample& sample : game.samples) state.replay.add(sample);
    progress.samples_owed += config.reuse * game.positions;  // This earns the next steps.
    progress.count_game(game);
  }
  state.games = std::move(round.unfinished);
  state.learner = std::move(round.learned);
  state.learner.model.games = progress.games;
}

void train(Trainer& trainer, RunState& state, Learner& learner, ThreadPool& pool) {
  while (trainer.goes_on(pool)) {
    Round round = begin_round(state, learner, pool.size());
    trainer.run_side_by_side(
        round, pool, [&](Shard& shard) { play(state, round, shard); },
        [&] { learn(state, round, learner, pool); });
    store(state, round);
    trainer.evaluate_if_due();
    trainer.save_if_due();
  }
}

}  // namespace kalaha
