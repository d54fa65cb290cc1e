// The tuned search of agents/search/tuned/plain.cpp, which explains it and its constants.
import { legalMoves, play, stonesInPlay, storeLead } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/**
 * @typedef {object} Branch A move. Values are for the player who makes it.
 * @property {number} pit
 * @property {number} logit The favourite's is 0.
 * @property {number} q A guess until the move has a visit.
 * @property {number} visits
 * @property {boolean} proven
 * @property {number} reward
 * @property {number} sign -1 if the mover changes on the way to `child`.
 * @property {Place | null} child
 */
/** @typedef {{position: Position, predicted: number, branches: Branch[], visits: number, proven: boolean}} Place */
/**
 * @typedef {object} View
 * @property {number} move
 * @property {(number | null)[]} values For each pit: the final margin, or with a network that knows
 *   no margins, from -1 for a loss to 1 for a win.
 */

const STONES_PER_LOGIT = 0.4;
const UNVISITED_DISCOUNT = 0.5;
const OWN_VISITS = 0.5;
const PRIOR_IN_CHOICE = 0.2;
const LOGITS_PER_STONE = 1.5;
const INTERIOR_SHARPNESS = 0.5;
const VISITS_TO_DOUBLE_SLOPE = 12;

/** @type {(branches: Branch[], score: (branch: Branch) => number) => Branch} */
function bestOf(branches, score) {
  let [best, highest] = [branches[0], -Infinity];
  for (const branch of branches) {
    const value = score(branch);
    if (value > highest) best = branch;
    highest = Math.max(highest, value);
  }
  return best;
}

/** @type {(branch: Branch, steepening: number) => number} */
const improved = ({ logit, q }, steepening) => PRIOR_IN_CHOICE * logit + LOGITS_PER_STONE * (1 + steepening) * q;

/**
 * The logarithm, with straight lines between the powers of two.
 * @type {(count: number) => number}
 */
function roughLog(count) {
  const power = 31 - Math.clz32(count);
  return Math.LN2 * (power + count / (1 << power) - 1);
}

/** @type {(place: Place) => number} */
function valueOf({ predicted, branches, visits, proven }) {
  let best = -Infinity;
  for (const branch of branches) best = Math.max(best, branch.visits > 0 ? branch.q : branch.q - UNVISITED_DISCOUNT);
  return proven ? best : (OWN_VISITS * predicted + visits * best) / (OWN_VISITS + visits);
}

/** @type {(place: Place) => Branch} */
function selectBelowRoot({ branches, visits }) {
  if (visits === 0) return bestOf(branches, ({ logit }) => logit);
  return bestOf(branches, (branch) => (branch.proven ? -Infinity : INTERIOR_SHARPNESS * improved(branch, 0) - roughLog(1 + branch.visits)));
}

/** @type {(root: Place, visits: number, tolerance?: number) => Branch} */
const selectAtRoot = ({ branches }, visits, tolerance = 0) =>
  bestOf(branches, (branch) => (Math.abs(branch.visits - visits) <= tolerance ? improved(branch, visits / VISITS_TO_DOUBLE_SLOPE) : -Infinity));

/**
 * Sequential halving: each simulation goes to the best move that has exactly this many visits.
 * @type {(moves: number, simulations: number) => number[]}
 */
function halvingSchedule(moves, simulations) {
  const phases = Math.max(1, 32 - Math.clz32(moves - 1));
  const schedule = [];
  for (let left = moves, visits = 0; schedule.length < simulations; left = Math.min(moves, Math.max(2, left >> 1))) {
    for (let i = Math.max(1, Math.floor(simulations / (phases * left))); i > 0; i--) schedule.push(...Array(left).fill(visits++));
  }
  return schedule.slice(0, simulations);
}

export class Search {
  /** @param {import("./network.js").Network} network */
  constructor(network) {
    this.network = network;
    this.rules = network.rules;
  }

  /**
   * @param {Position} position
   * @param {number} simulations
   * @param {number} milliseconds A slow device stops here, with fewer simulations.
   * @returns {View}
   */
  think(position, simulations, milliseconds) {
    const deadline = performance.now() + milliseconds;
    const root = this.newPlace(position);
    for (const visits of halvingSchedule(root.branches.length, simulations)) {
      if (root.proven || (root.visits % 16 === 15 && performance.now() >= deadline)) break;
      this.visit(root, selectAtRoot(root, visits));
    }
    const most = Math.max(...root.branches.map(({ visits }) => visits));
    const best = root.proven ? bestOf(root.branches, ({ q }) => q) : selectAtRoot(root, most, Number(root.visits < simulations));
    const { margins, winWorth } = this.network.model;
    const values = Array(this.rules.pits).fill(null);
    for (const { pit, q } of root.branches) {
      const stones = Math.min(q, best.q);
      values[pit] = margins ? stones + storeLead(position) : stones / winWorth;
    }
    return { move: best.pit, values };
  }

  /** @type {(position: Position) => Place} */
  newPlace(position) {
    const { margins, winWorth } = this.network.model;
    const { logits, value } = this.network.evaluate(position);
    const limit = margins ? stonesInPlay(position) : winWorth;
    const predicted = Math.max(-limit, Math.min(value || 0, limit));
    const moves = legalMoves(position);
    const largest = moves.reduce((most, pit) => Math.max(most, logits[pit]), -Infinity);
    const branches = moves.map((pit) => {
      const logit = logits[pit] - largest || 0;
      return { pit, logit, q: predicted + STONES_PER_LOGIT * logit, visits: 0, proven: false, reward: 0, sign: 1, child: null };
    });
    return { position, predicted, branches, visits: 0, proven: false };
  }

  /**
   * Plays the move and then every forced one. The branch gets a child, unless that ends the game.
   * @type {(position: Position, branch: Branch) => void}
   */
  expand(position, branch) {
    const { margins, winWorth } = this.network.model;
    let moves = [branch.pit];
    for (; moves.length === 1; moves = legalMoves(position)) {
      const { after, next, gain } = play(this.rules, position, moves[0]);
      const worth = next === "over" ? winWorth * Math.sign(storeLead(after)) : 0;
      branch.reward += branch.sign * (margins ? gain : worth);
      if (next === "turn") branch.sign = -branch.sign;
      position = after;
    }
    if (moves.length > 0) branch.child = this.newPlace(position);
  }

  /**
   * One simulation, from this move down.
   * @type {(place: Place, branch: Branch) => void}
   */
  visit(place, branch) {
    place.visits++;
    if (branch.visits++ === 0) this.expand(place.position, branch);
    else if (branch.child && !branch.proven) this.visit(branch.child, selectBelowRoot(branch.child));
    const { child, reward, sign } = branch;
    branch.q = child ? reward + sign * (child.visits > 0 ? valueOf(child) : child.predicted) : reward;
    branch.proven = child?.proven ?? true;
    place.proven = branch.proven && place.branches.every(({ proven }) => proven);
  }
}
