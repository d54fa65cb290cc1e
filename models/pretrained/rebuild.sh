#!/usr/bin/env bash
# Trains a shipped model, and puts it in this folder. Run again, it goes on where it stopped.
#
#   models/pretrained/rebuild.sh NAME          anew; NAME is a file's here, such as kalah or avalanche-small
#   models/pretrained/rebuild.sh NAME GAMES    on from that file, for so many more games
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

name=${1:-}
name=${name%.safetensors}
rules=${name%-small}
size=${name#"$rules"}
more_games=${2:-}
model=models/pretrained/$name.safetensors
run=runs/pretrained/$name
kalaha=${KALAHA:-./run}

derived_from() { recipe=("configs/pretrained-derived$size.yaml" --rules "$rules" --set "network.init=models/pretrained/$1$size.safetensors" "${@:2}"); }
case $rules in
  kalaha | kalah) recipe=("configs/pretrained-$name.yaml") ;;
  kalah-empty-capture) derived_from kalah ;;
  capture=both,leftovers=empty-side) derived_from kalaha ;;
  avalanche) derived_from kalah stop.games=1200000 ;; # Its games are short.
  *)
    echo "rebuild.sh: give the name of a model in models/pretrained, not '$name'" >&2
    exit 2
    ;;
esac
if [[ $more_games ]]; then
  derived_from "$rules" "stop.games=$more_games"
  run+=-$(cksum < "$model" | cut -d ' ' -f 1)-plus-$more_games # A run from an earlier file must not replace this one.
fi

if [[ -e $run ]]; then
  "$kalaha" train --resume "$run"
else
  "$kalaha" train "${recipe[@]}" --out "$run"
fi
"$kalaha" export "$run" --half --force --out "$model"
