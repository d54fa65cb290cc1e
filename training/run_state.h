// All that a run is between two rounds: what a checkpoint holds.
#pragma once

#include <string>
#include <vector>

#include "training/learner.h"
#include "training/starts/starts.h"

namespace kalaha {

/// Sums since the last line of metrics.
struct Interim {
  int64_t games = 0;
  int64_t plies = 0;
  int64_t simulations = 0;
  int64_t steps = 0;
  double first_player_points = 0;
  Losses losses;
  double started_at = 0;  ///< In the run's seconds.
};

/// Where the learning-rate schedule began: at the start, or when the limits last changed.
struct ScheduleOrigin {
  int64_t games = 0;
  int64_t steps = 0;
  double seconds = 0;
};

struct Progress {
  int64_t rounds = 0;
  int64_t games = 0;
  int64_t positions = 0;
  int64_t simulations = 0;
  double seconds = 0;
  double evaluation_seconds = 0;
  double samples_owed = 0;  ///< What `learner.reuse` calls for and the learner has not yet had.
  int64_t logged_at = 0;    ///< Games at the last line of metrics.
  int64_t evaluated_at = 0;
  int64_t certified_at = 0;
  bool finished = false;  ///< The limit was reached, and the last line written.
  ScheduleOrigin origin;
  Interim interim;

  void count_round(int64_t steps, int64_t round_simulations, const Losses& losses);
  void count_game(const FinishedGame& game);
};

/// What one rank has that the others do not.
struct Share {
  Replay replay;
  std::vector<GameInFlight> games;
};

/// The replay and the games are this rank's. All ranks have the same weights and counts.
struct RunState {
  Config config;
  Progress progress;
  LearnerState learner;
  Replay replay;
  std::vector<GameInFlight> games;
  Starts starts = {};
  std::string metrics = {};     ///< The whole of metrics.jsonl, on the first rank.
  std::string kept_games = {};  ///< Likewise the rows of self-play.tsv.
  /// Those of the other ranks, just after a checkpoint is read and just before one is written.
  std::vector<Share> other_shares = {};
  /// The part of `stop.time` that is kept back for the closing evaluation. It is not saved.
  double closing_seconds = 0;
};

/// Before the first round, with these weights.
RunState initial_state(const Config& config, Model model);

/// Continues under `config`. New limits restart the schedule from here.
void reconfigure(RunState& state, const Config& config);

/// From 0 where the schedule began to 1 at the nearer limit. Always 0 with no limit.
double schedule_fraction(const RunState& state);
bool limit_reached(const RunState& state);
/// For the learner's step number `step`, counted from 0.
double learning_rate(const RunState& state, int64_t step);

}  // namespace kalaha
