# A tournament: ./run tournament configs/tournament.yaml
# docs/evaluation.md lists every key. Options on the command line win over this file.
game: {rules: kalaha, pits: 6, stones: 4}

agents:                # the last one is rated 0
  - pretrained:64,name=network with search
  - pretrained:0,name=network alone
  - minimax:8
  - minimax:4
  - mcts:1000
  - greedy

format: round-robin    # or gauntlet: the first against the rest
games: 200             # for each pairing; each opening is played from both seats
openings: random:4     # or balanced, start, or a file of positions
seed: 1
