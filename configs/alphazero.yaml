# AlphaZero (Silver et al., 2018).
# The network and the minute are those of quick.yaml. docs/measurements.md says how the rest was tuned.
game: {rules: kalaha, pits: 6, stones: 4}
seed: 1

stop:
  time: 60s

network:
  width: 64
  blocks: 3
  value: outcome          # win, draw or loss
  doubt: false

selfplay:
  search: puct            # the policy target is the share of visits
  simulations: 48
  c_puct: 1
  dirichlet_alpha: 0.5    # noise in the root's prior
  dirichlet_share: 0.12
  temperature_moves: 8    # these first moves are drawn by their visits
  value_target: result
  random_moves: 0
  opening_moves: 28       # not in the paper: games start after 0 to 28 random moves

learner:
  learning_rate: 0.01
  value_weight: 0.12      # a win is 2 at the network's output, so 0.25 is the paper's balance
  batch_size: 1024
  window: 150000
  reuse: 2

evaluation:
  opponents: [minimax:2, minimax:4, minimax:6]
