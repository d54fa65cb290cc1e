// How well the computer plays. The bare network beats most people, so the low levels hold back.
import { legalMoves } from "./rules.js";

/** `gift` and `slip` are the shares of moves that are the worst there is, and random. */
export const LEVELS = [
  { gift: 0.5, slip: 0.5, milliseconds: 0 },
  { gift: 0, slip: 0.9, milliseconds: 0 },
  { gift: 0, slip: 0.6, milliseconds: 0 },
  { gift: 0, slip: 0.35, milliseconds: 0 },
  { gift: 0, slip: 0.15, milliseconds: 0 },
  { gift: 0, slip: 0, milliseconds: 0 },
  { gift: 0, slip: 0, milliseconds: 800 },
];

/**
 * @param {import("./search.js").Search} search
 * @param {import("./rules.js").Position} position
 * @param {number} level Counted from 0.
 * @param {() => number} random
 * @returns {number}
 */
export function chooseMove(search, position, level, random) {
  const { gift, slip, milliseconds } = LEVELS[level];
  const moves = legalMoves(position);
  const luck = random();
  if (moves.length === 1 || luck < slip) return moves[Math.floor(random() * moves.length)];
  if (luck >= slip + gift) return search.think(position, milliseconds, false).move;
  const { values } = search.think(position, 0, true);
  return moves.reduce((worst, pit) => (Number(values[pit]) < Number(values[worst]) ? pit : worst));
}
