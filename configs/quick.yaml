# Danish Kalaha in a minute. `kalaha config` prints every key; those left out keep their defaults.
game: {rules: kalaha, pits: 6, stones: 4}
seed: 1

# A limit in time fits any machine. A limit in games (`games: 200000`) repeats bit for bit.
stop:
  time: 60s

network:
  width: 64
  blocks: 3
  value: margin        # or `outcome`: win, draw or loss, as in AlphaZero
  doubt: true          # it also learns how wrong that value may be

selfplay:
  simulations: 12      # a move
  backup: best         # or `mean`, as in AlphaZero
  lambda: 0.8          # value targets: 0 trusts the search, 1 the rest of the game
  opening_moves: 24    # games start after 0 to 24 random moves
  random_moves: 0.12   # and this share of later moves is random

evaluation:
  opponents: [minimax:2, minimax:4, minimax:6]
