// Alpha-beta over the network's values, deepening until the time is up, as agents/search/alpha_beta.cpp
// does. A move that the network dislikes is searched less deeply.
import { legalMoves, play, stonesInPlay, storeLead } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/**
 * @typedef {object} Entry
 * @property {number[]} moves The best so far first.
 * @property {number[]} reductions For each pit, the depth that its move loses for its logit.
 * @property {number} predicted
 * @property {number} low
 * @property {number} high
 * @property {number} depth For which the bounds hold.
 */
/**
 * @typedef {object} View
 * @property {number} move
 * @property {(number | null)[]} values For each pit: the final margin, or with a network that knows
 *   no margins, from -1 for a loss to 1 for a win. Only the best is exact unless all were asked for.
 */

// Values are whole numbers of these parts of a stone, and a move uses up this much depth.
const STONE = 16;
const MOVE = 4;
const DEPTH_PER_LOGIT = 3;
const DOUBT = 16;
const DOUBT_PER_DEPTH = 3;
const DEEPEST = 200;
const MOST_ENTRIES = 200_000;

class OutOfTime extends Error {}

export class Search {
  /**
   * @param {import("./rules.js").Rules} rules
   * @param {import("./network.js").Network} network
   */
  constructor(rules, network) {
    this.rules = rules;
    this.network = network;
    /** @type {Map<string, Entry>} */
    this.entries = new Map();
    this.deadline = Infinity;
    this.nodes = 0;
  }

  /**
   * @param {Position} position
   * @param {number} milliseconds With 0, it looks one move ahead.
   * @param {boolean} everyMove
   * @returns {View}
   */
  think(position, milliseconds, everyMove) {
    const deadline = performance.now() + milliseconds;
    if (this.entries.size > MOST_ENTRIES) this.entries.clear();
    const moves = this.entryFor(position).moves.slice();
    const values = new Map(moves.map((pit) => [pit, 0]));
    this.deadline = Infinity;
    try {
      for (let depth = MOVE; depth < DEEPEST && (depth === MOVE || performance.now() < deadline); depth += MOVE) {
        this.searchRoot(position, moves, values, depth, everyMove);
        this.deadline = deadline;
      }
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
    }
    const { margins, winWorth } = this.network.model;
    const best = values.get(moves[0]) ?? 0;
    const shown = Array.from({ length: this.rules.pits }, (_, pit) => {
      const value = values.get(pit);
      if (value === undefined) return null;
      const stones = Math.min(value, best) / STONE;
      return margins ? stones + storeLead(position) : stones / winWorth;
    });
    return { move: moves[0], values: shown };
  }

  /**
   * Brings the best of `moves` to the front, and updates `values`.
   * @param {Position} position
   * @param {number[]} moves
   * @param {Map<number, number>} values
   * @param {number} depth
   * @param {boolean} everyMove
   */
  searchRoot(position, moves, values, depth, everyMove) {
    let best = -Infinity;
    for (const pit of moves.slice()) {
      let value = values.get(pit) ?? 0;
      const mustKnow = everyMove || best === -Infinity;
      if (!mustKnow) value = this.valueOfMove(position, pit, depth, best, best + 1);
      // A narrow window round the last value prunes the most. It widens until the value fits.
      for (let reach = STONE / 4, open = mustKnow || value > best; open; reach *= 2) {
        const guess = value;
        value = this.valueOfMove(position, pit, depth, guess - reach, guess + reach);
        open = Math.abs(value - guess) >= reach;
      }
      values.set(pit, value);
      if (value > best) moves.unshift(...moves.splice(moves.indexOf(pit), 1));
      best = Math.max(best, value);
    }
  }

  /**
   * @param {Position} position
   * @returns {Entry}
   */
  entryFor(position) {
    const { margins, winWorth } = this.network.model;
    const { pits } = this.rules;
    const key = String.fromCharCode(...(margins ? position.filter((_, place) => place % (pits + 1) < pits) : position));
    const known = this.entries.get(key);
    if (known) return known;
    const { logits, value } = this.network.evaluate(position);
    const moves = legalMoves(position).sort((a, b) => logits[b] - logits[a]);
    const limit = STONE * (margins ? stonesInPlay(position) : winWorth);
    const entry = {
      moves,
      reductions: Array.from(logits, (logit) => Math.floor(DEPTH_PER_LOGIT * (logits[moves[0]] - logit))),
      predicted: Math.max(-limit, Math.min(Math.round(value * STONE) || 0, limit)),
      low: -limit,
      high: limit,
      depth: 0,
    };
    this.entries.set(key, entry);
    return entry;
  }

  /**
   * The window is turned round only when the mover changes.
   * @type {(position: Position, pit: number, depth: number, alpha: number, beta: number) => number}
   */
  valueOfMove(position, pit, depth, alpha, beta) {
    const { margins, winWorth } = this.network.model;
    const { after, next, gain } = play(this.rules, position, pit);
    if (next === "over") return STONE * (margins ? gain : winWorth * Math.sign(storeLead(after)));
    const reward = margins ? STONE * gain : 0;
    if (next === "again") return reward + this.valueOf(after, depth - MOVE, alpha - reward, beta - reward);
    return reward - this.valueOf(after, depth - MOVE, reward - beta, reward - alpha);
  }

  /**
   * Outside the window, the result is a bound.
   * @type {(position: Position, depth: number, alpha: number, beta: number) => number}
   */
  valueOf(position, depth, alpha, beta) {
    if (++this.nodes % 16 === 0 && performance.now() >= this.deadline) throw new OutOfTime();
    const forced = legalMoves(position);
    if (forced.length === 1) return this.valueOfMove(position, forced[0], depth + MOVE, alpha, beta);
    const entry = this.entryFor(position);
    if (entry.depth >= depth && (entry.low >= beta || entry.low === entry.high)) return entry.low;
    if (entry.depth >= depth && entry.high <= alpha) return entry.high;
    const estimate = Math.max(entry.low, Math.min(entry.predicted, entry.high));
    const doubt = DOUBT + DOUBT_PER_DEPTH * depth;
    if (depth <= 0) return estimate;
    if (estimate - doubt >= beta) return estimate - doubt;
    if (estimate + doubt <= alpha) return estimate + doubt;

    const value = this.bestOfMoves(position, entry, depth, alpha, beta);
    entry.low = value > alpha ? value : -Infinity;
    entry.high = value < beta ? value : Infinity;
    entry.depth = depth;
    return value;
  }

  /**
   * Each move after the first need only be shown to be no better.
   * @type {(position: Position, entry: Entry, depth: number, alpha: number, beta: number) => number}
   */
  bestOfMoves(position, entry, depth, alpha, beta) {
    let best = -Infinity;
    for (const pit of entry.moves.slice()) {
      let value = Infinity;
      if (best > -Infinity) {
        const reduced = depth - entry.reductions[pit];
        if (reduced < 0) continue;
        value = this.valueOfMove(position, pit, reduced, alpha, alpha + 1);
      }
      if (value > alpha) value = this.valueOfMove(position, pit, depth, alpha, beta);
      if (value > alpha) entry.moves.unshift(...entry.moves.splice(entry.moves.indexOf(pit), 1));
      best = Math.max(best, value);
      alpha = Math.max(alpha, value);
      if (best >= beta) break;
    }
    return best;
  }
}
