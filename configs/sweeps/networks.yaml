# The three types of network, given the same games and given the same time, as in docs/how-it-learns.md.
#   ./run sweep configs/sweeps/networks.yaml
configs: [quick]
seeds: 3
set:
  evaluation.opponents: []   # only the suite judges them
cases:
  - {stop.time: 60s}
  - {stop.games: 10000}
vary:
  network.type: [gated, mlp, conv]
out: runs/networks
