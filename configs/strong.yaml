# Danish Kalaha with a larger network, for half an hour. Ctrl-C saves, and `--resume` goes on.
game: {rules: kalaha, pits: 6, stones: 4}
seed: 1

stop:
  time: 30m
checkpoint:
  every: 1m

network:
  width: 128           # about five times the work of quick.yaml for each position
  blocks: 4

selfplay:
  simulations: 24
  parallel_games: 1024 # enough to keep 32 threads busy

learner:
  learning_rate: 0.007 # lower, since there are many more steps
  weight_decay: 0.05
  batch_size: 4096     # splits over up to 16 threads
  window: 1_000_000

evaluation:
  opponents: [minimax:4, minimax:6, minimax:8]
  games: 200
