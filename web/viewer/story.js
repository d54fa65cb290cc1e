// A saved game and its review, as the steps that the viewer shows.
import { flipped, play } from "../game/rules.js";

/**
 * @typedef {object} SavedGame
 * @property {string} start
 * @property {string[]} players The first player, whose seat is 0, and the second.
 * @property {number} starter The seat that moves at `start`.
 * @property {number} opening How many of the moves were given.
 * @property {string} note
 * @property {string} result
 * @property {string} ending
 * @property {string} verdict
 * @property {number | null} turn The last blunder, as an index into the moves.
 * @property {number[][]} moves Each is a pit, its value, the best pit, that one's value, and how sure those are: 1 if their signs are proven, and 2 if they are exact.
 */
/**
 * @typedef {object} Step Values are final margins for the mover.
 * @property {number} seat
 * @property {number} pit
 * @property {number} value
 * @property {number} bestPit
 * @property {number} bestValue
 * @property {boolean} exact
 * @property {boolean} proven
 * @property {boolean} blunder
 * @property {boolean} given
 * @property {boolean} turn
 * @property {import("../game/rules.js").Outcome} outcome
 */

/**
 * The boards are as seat 0 sees them, before each step and after the last.
 * @param {import("../game/rules.js").Rules} rules
 * @param {SavedGame} game
 * @returns {{steps: Step[], boards: import("../game/rules.js").Position[]}}
 */
export function storyOf(rules, game) {
  let position = game.start.split(",").map(Number);
  let seat = game.starter;
  const boards = [seat === 0 ? position : flipped(position)];
  const steps = game.moves.map(([pit, value, bestPit, bestValue, certainty], ply) => {
    const outcome = play(rules, position, pit);
    const blunder = Math.sign(value) < Math.sign(bestValue);
    const step = { seat, pit, value, bestPit, bestValue, exact: certainty > 1, proven: certainty > 0, blunder, given: ply < game.opening, turn: ply === game.turn, outcome };
    position = outcome.after;
    if (outcome.next === "turn") seat = 1 - seat;
    boards.push(seat === 0 ? position : flipped(position));
    return step;
  });
  return { steps, boards };
}

/** @type {(step: Step, margin: number) => string} */
export const marginText = ({ exact }, margin) => `${exact ? "" : "~"}${margin > 0 ? "+" : ""}${margin}`;

/**
 * What the move is worth, in words.
 * @param {Step} step
 * @returns {string}
 */
export function judgementOf(step) {
  /** @type {(margin: number) => string} */
  const result = (margin) => (margin === 0 ? "draws" : `${margin > 0 ? "wins" : "loses"} by ${step.exact ? "" : "about "}${Math.abs(margin)}`);
  const [played, other] = [result(step.value), `pit ${step.bestPit + 1}`];
  if (step.value === step.bestValue) return `${step.proven ? "Under perfect play" : "By an estimate"} it ${played}${step.exact ? ", and no move does better" : ""}.`;
  if (!step.proven) return `By an estimate it ${played}, where ${other} ${result(step.bestValue)}.`;
  // Without exact margins, another move is proven better only if it changes the result.
  return step.exact || step.blunder ? `Under perfect play it ${played}, where ${other} ${result(step.bestValue)}.` : `Under perfect play it ${played}; ${other} may be better.`;
}
