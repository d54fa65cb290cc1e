# format: kalaha-run 1
game:
  rules: kalaha
  pits: 3
  stones: 12
  more_stones: []
seed: 1
threads: 2
device: auto
stop:
  games: 600
  time: none
checkpoint:
  every: 30s
  keep: 16
network:
  width: 16
  blocks: 0
  value: margin
  init: base
selfplay:
  search: tuned
  simulations: 16
  considered_moves: 6
  logits_per_stone: 1
  backup: best
  without: []
  c_visit: 50
  c_scale: 0.1
  c_puct: 1.5
  dirichlet_alpha: 1
  dirichlet_share: 0.25
  temperature_moves: 30
  evaluator: auto
  value_target: search
  lambda: 0.92
  opening_moves: 14
  random_moves: 0.06
  certify_every: none
  certify_decisions: 100000
  certify_share: 0.1
  parallel_games: 8
  moves_per_round: 8
learner:
  optimizer: muon
  learning_rate: 0.014
  warmup_steps: 20
  weight_decay: 0.1
  value_weight: 1
  batch_size: 64
  window: 100
  reuse: 1.5
evaluation:
  every: auto
  opponents: []
  reference_opponent: minimax:2
  games: 100
  search: tuned
  simulations: 4
  suite: none
