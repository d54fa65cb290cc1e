# A network too large for a CPU, on one GPU for each rank. This config has not been run on a GPU:
# its sizes are a starting point. docs/scaling.md says how to build against a CUDA LibTorch.
game: {rules: kalaha, pits: 6, stones: 6}
seed: 1
device: cuda

stop:
  time: 1h
checkpoint:
  every: 2m

network:
  width: 512
  blocks: 6

selfplay:
  simulations: 24
  parallel_games: 32_768  # each thread sends its share to the GPU as one batch
  moves_per_round: 2

learner:
  learning_rate: 0.003
  weight_decay: 0.05
  batch_size: 16_384
  window: 8_000_000

evaluation:               # on the CPU, so not too often
  every: 500_000
  opponents: [minimax:6]
