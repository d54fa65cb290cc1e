# The small shipped model for Danish Kalaha with 3 to 6 stones, which plays against the clock and at the levels.
game: {rules: kalaha, pits: 6, stones: 4, more_stones: [3, 5, 6]}
seed: 1
threads: 2             # with the limit in games, this makes the run repeat bit for bit

stop:
  games: 1_600_000
checkpoint:
  every: 2m

network:
  width: 64
  blocks: 3

selfplay:
  simulations: 24
  parallel_games: 1024

learner:
  learning_rate: 0.007
  weight_decay: 0.05
  batch_size: 4096
  window: 1_000_000

evaluation:
  every: 200_000
  opponents: [minimax:6]
