# Does backing up the best child beat the mean? docs/experiments.md has the answer.
#   ./run sweep configs/sweeps/backup.yaml
configs: [quick]
seeds: 5
set:
  stop.games: 50000                       # a limit in games repeats bit for bit
vary:
  selfplay.without: [[flat, proofs], []]  # these two were made for `best`, so try without them too
  selfplay.backup: [mean, best]
out: runs/backup
