#!/usr/bin/env bash
# Solves a shipped suite for five or six stones anew, and puts it in this folder. Run again, it goes on
# with the first part that is not finished. The file is the same on any machine that has 16 GB to spare.
#
#   evaluation/reference/rebuild.sh RULES STONES
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

if (($# != 2)) || [[ $2 != [56] ]]; then
  echo "rebuild.sh: give the rules, and 5 or 6 stones" >&2
  exit 2
fi
work=runs/reference/$1-$2
mkdir -p "$work"

# The fewest and most stones in play, and the positions. Five stones more make one ten times as dear.
for part in "14 45 4000" "46 50 1700" "51 55 270" "56 60 30"; do
  read -r fewest most positions <<<"$part"
  [[ -e $work/$fewest.tsv ]] && continue
  "${KALAHA:-./run}" suite --rules "$1" --stones "$2" --min-stones "$fewest" --max-stones "$most" \
    --positions "$positions" --seed $((20000000 + fewest)) --table 30 --memory 16GB --force --out "$work/part"
  mv "$work/part" "$work/$fewest.tsv"
done

{
  head -n 2 "$work/14.tsv"
  echo "# Exact final margins for the mover; x marks an empty pit. rebuild.sh makes this file."
  echo "# Each position is from a noisy minimax game of its own, and its moves differ in result."
  grep -h '^[0-9]' "$work"/*.tsv
} >"evaluation/reference/$1-$2.tsv"
