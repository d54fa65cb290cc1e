# Rebuilds models/pretrained/kalah.safetensors: American Kalah with 4 stones.
game: {rules: kalah, pits: 6, stones: 4}
seed: 1
threads: 2             # with the limit in games, this makes the run repeat bit for bit

stop:
  games: 600_000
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
