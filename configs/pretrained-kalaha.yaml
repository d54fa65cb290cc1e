# The shipped model for Danish Kalaha with 3 to 6 stones. `models/pretrained/rebuild.sh kalaha` runs this.
game: {rules: kalaha, pits: 6, stones: 4, more_stones: [3, 5, 6]}
seed: 1
threads: 2             # with the limit in games, this makes the run repeat bit for bit

stop:
  games: 2_800_000
checkpoint:
  every: 2m

network:
  width: 192
  blocks: 4

selfplay:
  simulations: 24
  parallel_games: 2048

learner:
  learning_rate: 0.007
  weight_decay: 0.05
  value_weight: 0.7
  batch_size: 8192
  window: 2_000_000

evaluation:
  every: 200_000
  opponents: [minimax:6]
