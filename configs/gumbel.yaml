# Gumbel AlphaZero (Danihelka et al., 2022).
# The network and the minute are those of quick.yaml. docs/measurements.md says how the rest was tuned.
game: {rules: kalaha, pits: 6, stones: 4}
seed: 1

stop:
  time: 60s

network:
  width: 64
  blocks: 3
  value: margin           # or `outcome`, as the paper has for board games
  doubt: false

selfplay:
  search: gumbel          # the policy target is softmax(logits + sigma(completed q))
  simulations: 12
  considered_moves: 4     # drawn with Gumbel noise, for sequential halving
  c_visit: 50
  c_scale: 0.05
  value_target: result
  random_moves: 0
  opening_moves: 14       # not in the paper: games start after 0 to 14 random moves

learner:
  learning_rate: 0.014
  weight_decay: 0.2
  value_weight: 0.5
  batch_size: 1024
  window: 300000
  reuse: 1

evaluation:
  opponents: [minimax:2, minimax:4, minimax:6]
