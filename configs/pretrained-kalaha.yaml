# Rebuilds models/pretrained/kalaha.safetensors: one network for Danish Kalaha with 3 to 6 stones.
game: {rules: kalaha, pits: 6, stones: 4, more_stones: [3, 5, 6]}
seed: 1
threads: 2             # with the limit in games, this makes the run repeat bit for bit

stop:
  games: 1_100_000
checkpoint:
  every: 2m

network:
  width: 128
  blocks: 4

selfplay:
  simulations: 24
  parallel_games: 1024
  certify_every: 200_000   # games also start where a certificate finds the network failing
  certify_decisions: 60_000

learner:
  learning_rate: 0.007
  weight_decay: 0.05
  batch_size: 4096
  window: 1_000_000

evaluation:
  every: 50_000
  opponents: [minimax:6]
