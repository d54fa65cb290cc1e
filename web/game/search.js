// The tuned search of agents/search/tuned/plain.cpp. formulas.h and constants.h there explain it.
import { legalMoves, play, stonesInPlay, storeLead } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/**
 * @typedef {object} Branch A move. Values are for the player who makes it.
 * @property {number} pit
 * @property {number} logit The favourite's is 0.
 * @property {number} q A guess until the move has a visit.
 * @property {number} visits
 * @property {number} lineDoubt The logarithm of the doubt where its best line ends.
 * @property {boolean} proven
 * @property {number} reward
 * @property {number} sign -1 if the mover changes on the way to `child`.
 * @property {TreeNode | null} child
 */
/**
 * @typedef {object} TreeNode
 * @property {Position} position
 * @property {number} predicted
 * @property {number} logDoubt
 * @property {number} limit The most that it can be worth.
 * @property {number} sharpness
 * @property {Branch[]} branches
 * @property {number} visits
 * @property {boolean} proven
 */
/**
 * @typedef {object} View
 * @property {number} move
 * @property {(number | null)[]} values For each pit: the final margin, or with a network that knows
 *   no margins, from -1 for a loss to 1 for a win.
 */

const STONES_PER_LOGIT = 0.61;
const TEMPERATURE = 0.66;
const ROOT_BREADTH = 1.8;
const PULL_OF_DOUBT = 2.2;
const OWN_VISITS = 0.36;
const VISITS_TO_COOL = 90;
const PRIOR_IN_CHOICE = 0.075;
const STONES_PER_DOUBT = 29;
const LEAST_LOG_DOUBT = -2.5;
const MOST_LOG_DOUBT = 3;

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

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/**
 * The logarithm, with straight lines between the powers of two.
 * @type {(number: number) => number}
 */
function roughLog(number) {
  float[0] = number;
  return (bits[0] - 0x3f800000) * (Math.LN2 / 2 ** 23);
}

/** @type {(power: number) => number} */
function roughExp(power) {
  bits[0] = power * (2 ** 23 / Math.LN2) + 0x3f800000;
  return float[0];
}

/** @type {(node: TreeNode) => Branch} */
const bestBranch = ({ branches }) => bestOf(branches, ({ q }) => q);

/** @type {(node: TreeNode, best: Branch) => number} */
function valueOf({ predicted, logDoubt, limit, sharpness, branches, visits, proven }, best) {
  if (visits === 0) return predicted;
  if (proven) return best.q;
  const cooled = sharpness * (1 + visits / VISITS_TO_COOL);
  let sum = 0;
  for (const { q } of branches) sum += roughExp(Math.max(cooled * (q - best.q), -20));
  const searched = best.q + roughLog(sum) / cooled;
  const weight = OWN_VISITS * roughExp(best.lineDoubt - logDoubt);
  return Math.min((weight * predicted + visits * searched) / (weight + visits), limit);
}

/** @type {(node: TreeNode, breadth: number) => Branch} */
function mostUrgent({ branches, visits, sharpness }, breadth) {
  if (visits === 0) return bestOf(branches, ({ logit }) => logit);
  return bestOf(branches, (branch) =>
    branch.proven ? -Infinity : (sharpness / breadth) * branch.q + PULL_OF_DOUBT * branch.lineDoubt - roughLog(1 + branch.visits),
  );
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
    const root = this.newNode(position);
    while (root.visits < simulations && !root.proven) {
      if (root.visits % 16 === 15 && performance.now() >= deadline) break;
      this.visit(root, mostUrgent(root, ROOT_BREADTH));
    }
    const candidates = root.branches.filter(({ visits }) => visits > 0 || root.visits === 0);
    const best = bestOf(candidates, ({ q, logit }) => (root.proven ? q : q + PRIOR_IN_CHOICE * logit));
    // A hint shows every move's value, and a guess from the logit is too rough for that.
    for (const branch of root.branches) if (simulations > 0 && branch.visits === 0) this.visit(root, branch);
    const { margins, winWorth } = this.network.model;
    const values = Array(this.rules.pits).fill(null);
    for (const { pit, q } of root.branches) {
      const stones = Math.min(q, best.q);
      values[pit] = margins ? stones + storeLead(position) : stones / winWorth;
    }
    return { move: best.pit, values };
  }

  /** @type {(position: Position) => TreeNode} */
  newNode(position) {
    const { margins, winWorth, hasDoubt } = this.network.model;
    const { logits, value, logDoubt: ownDoubt } = this.network.evaluate(position);
    const stones = stonesInPlay(position);
    const limit = margins ? stones : winWorth;
    const predicted = Math.max(-limit, Math.min(value || 0, limit));
    const atStake = this.rules.relay === "none" ? stones : 2 * stones;
    const logDoubt = Math.max(LEAST_LOG_DOUBT, Math.min(hasDoubt ? ownDoubt || 0 : roughLog(atStake / STONES_PER_DOUBT), MOST_LOG_DOUBT));
    const moves = legalMoves(position);
    const largest = moves.reduce((most, pit) => Math.max(most, logits[pit]), -Infinity);
    const branches = moves.map((pit) => {
      const logit = logits[pit] - largest || 0;
      const q = predicted + STONES_PER_LOGIT * logit;
      return { pit, logit, q, visits: 0, lineDoubt: logDoubt, proven: false, reward: 0, sign: 1, child: null };
    });
    const sharpness = roughExp(-0.5 * logDoubt) / TEMPERATURE;
    return { position, predicted, logDoubt, limit, sharpness, branches, visits: 0, proven: false };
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
    if (moves.length > 0) branch.child = this.newNode(position);
  }

  /**
   * One simulation, from this move down.
   * @type {(node: TreeNode, branch: Branch) => void}
   */
  visit(node, branch) {
    node.visits++;
    if (branch.visits++ === 0) this.expand(node.position, branch);
    else if (branch.child) this.visit(branch.child, mostUrgent(branch.child, 1));
    const { child, reward, sign } = branch;
    const reply = child && bestBranch(child);
    branch.q = child && reply ? reward + sign * valueOf(child, reply) : reward;
    branch.lineDoubt = reply?.lineDoubt ?? LEAST_LOG_DOUBT;
    branch.proven = child?.proven ?? true;
    node.proven = branch.proven && node.branches.every(({ proven }) => proven);
  }
}
