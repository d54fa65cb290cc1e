// How the computer plays at a level. The levels come from agents/levels.h.
import { legalMoves, play } from "./rules.js";

/** @typedef {{gift: number, slip: number, simulations: number}} Level */

export const LONGEST_THOUGHT = 850;

/** @type {(rules: import("./rules.js").Rules, position: import("./rules.js").Position) => number[]} */
function leastGreedyMoves(rules, position) {
  /** @type {(pit: number) => number} */
  const greedFor = (pit) => {
    const { gain, next } = play(rules, position, pit);
    return 2 * gain + Number(next === "again");
  };
  const least = Math.min(...legalMoves(position).map(greedFor));
  return legalMoves(position).filter((pit) => greedFor(pit) === least);
}

/**
 * @param {import("./search.js").Search} search
 * @param {import("./rules.js").Position} position
 * @param {Level} level
 * @param {() => number} random
 * @returns {number}
 */
export function chooseMove(search, position, { gift, slip, simulations }, random) {
  /** @type {(moves: number[]) => number} */
  const anyOf = (moves) => moves[Math.floor(random() * moves.length)];
  const moves = legalMoves(position);
  if (random() < gift) return anyOf(leastGreedyMoves(search.rules, position));
  if (moves.length === 1 || random() < slip) return anyOf(moves);
  return search.think(position, simulations, LONGEST_THOUGHT).move;
}
