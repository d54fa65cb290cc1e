#!/usr/bin/env bash
# Reads a position a line, and prints the pit to play: here, the fullest one.
while IFS=, read -r -a numbers; do
  pits=$((${#numbers[@]} / 2 - 1))
  best=0
  for ((pit = 1; pit < pits; pit++)); do
    if ((numbers[pit] >= numbers[best])); then best=$pit; fi
  done
  echo $((best + 1)) # In other languages, flush the output after each line.
done
