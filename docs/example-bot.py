#!/usr/bin/env python3
"""Reads a position a line, and prints the pit that starts the turn with the most sowings.

The argument, if any, is how many sowings to look ahead. Captures are left for you to add.
"""

import sys


def longest_turn(board: list[int], depth: int) -> tuple[int, int]:
    """How many sowings the mover can make in a row, and the first one's pit, from 0."""
    store = len(board) // 2 - 1
    best = (0, 0)
    for pit in range(store):
        if board[pit] == 0 or depth == 0:
            continue
        after, place = board.copy(), pit
        after[pit] = 0
        for _ in range(board[pit]):
            place = (place + 1) % (len(board) - 1)  # The opponent's store is passed over.
            after[place] += 1
        more = longest_turn(after, depth - 1)[0] if place == store else 0
        best = max(best, (1 + more, pit))
    return best


look_ahead = int(sys.argv[1]) if len(sys.argv) > 1 else 4
for line in sys.stdin:
    position = [int(number) for number in line.split(",")]
    print(longest_turn(position, look_ahead)[1] + 1, flush=True)
