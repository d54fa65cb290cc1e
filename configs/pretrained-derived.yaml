# Makes a shipped model over to other rules, or trains it on. models/pretrained/rebuild.sh gives the rules and the model.
game: {pits: 6, stones: 4, more_stones: [3, 5, 6]}
seed: 1
threads: 2             # with the limit in games, this makes the run repeat bit for bit

stop:
  games: 400_000
checkpoint:
  every: 2m

network:
  width: 192
  blocks: 4

selfplay:
  simulations: 16
  parallel_games: 2048

learner:
  learning_rate: 0.003
  weight_decay: 0.05
  batch_size: 8192
  window: 2_000_000

evaluation:
  every: 100_000
  opponents: [minimax:6]
