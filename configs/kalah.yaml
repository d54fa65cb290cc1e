# American Kalah, as in most apps, in a minute. Only the rules differ from quick.yaml.
game:
  rules: kalah         # a capture takes the landing stone too, and leftovers go to their owner
  pits: 6
  stones: 4
seed: 1

stop:
  time: 60s

evaluation:
  opponents: [minimax:2, minimax:4, minimax:6]
