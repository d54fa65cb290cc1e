# Temporal-difference learning with no tree, as in TD-Gammon (Tesauro, 1995).
# The network and the minute are those of quick.yaml. docs/measurements.md says how the rest was tuned.
game: {rules: kalaha, pits: 6, stones: 4}
seed: 1

stop:
  time: 60s

network:
  width: 64
  blocks: 3
  value: margin
  doubt: false

selfplay:
  search: one-ply         # value the position after each move, and play the best
  value_target: search    # TD(lambda)
  lambda: 0.8
  random_moves: 0.15      # there are no dice to explore for it
  opening_moves: 20

learner:
  learning_rate: 0.01
  weight_decay: 0.05
  value_weight: 8         # the policy only copies the move chosen
  batch_size: 1024
  window: 150000
  reuse: 0.7

evaluation:
  opponents: [minimax:2, minimax:4, minimax:6]
