# The default recipe with one of its departures undone at a time, as in docs/how-it-learns.md.
#   ./run sweep configs/sweeps/departures.yaml
configs: [quick]
seeds: 3
set:
  stop.games: 50000
cases:
  - {}
  - {network.doubt: false}
  - {selfplay.search: gumbel, selfplay.c_scale: 0.05}
  - {network.value: outcome, learner.value_weight: 0.25}
  - {selfplay.opening_moves: 0}
  - {selfplay.random_moves: 0}
  - {selfplay.random_moves: 0, selfplay.value_target: result}
  - {learner.optimizer: adamw}
out: runs/departures
