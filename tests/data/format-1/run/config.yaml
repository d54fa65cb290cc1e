# format: kalaha-run 1
game:
  rules: kalaha
  pits: 2
  stones: 3
  more_stones: [2]
seed: 1
threads: auto
device: auto
stop:
  games: 400
  time: none
checkpoint:
  every: 30s
  keep: 16
network:
  width: 16
  blocks: 1
  value: margin
  init: none
selfplay:
  simulations: 16
  considered_moves: 6
  logits_per_stone: 1
  evaluator: auto
  backup: best
  lambda: 0.85
  opening_moves: 14
  random_moves: 0.06
  certify_every: 100
  certify_decisions: 100000
  certify_share: 0.1
  parallel_games: 16
  moves_per_round: 8
learner:
  optimizer: muon
  learning_rate: 0.007
  warmup_steps: 20
  weight_decay: 0.1
  value_weight: 1
  batch_size: 64
  window: 200
  reuse: 1.5
evaluation:
  every: 200
  opponents: [greedy, minimax:2, minimax:6]
  games: 100
  simulations: 64
  suite: auto
