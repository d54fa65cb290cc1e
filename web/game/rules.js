// The rules. A position is the mover's pits, the mover's store, the opponent's pits and the
// opponent's store; its indexes are called places. Pits count from 0.

/**
 * @typedef {object} Rules
 * @property {string} name A preset, or the switches.
 * @property {number} pits
 * @property {"opposite" | "both" | "always" | "none"} capture
 * @property {"empty-side" | "owner"} leftovers
 * @property {"none" | "own" | "any"} relay
 * @property {boolean} clockwise
 */
/** @typedef {number[]} Position */
/** @typedef {{from: number, to: number}} Sweep All the stones of one place go to another. */
/** @typedef {{from: number, sown: number[]}} Lap A pit is emptied, and its stones go to these places in turn. */
/**
 * @typedef {object} Outcome
 * @property {Position} after Seen by the player who moves next; if the game is over, by the mover.
 * @property {"turn" | "again" | "over"} next
 * @property {number} gain The change in the mover's store lead.
 * @property {Lap[]} laps Only a relay has more than one.
 * @property {Sweep[]} captures
 * @property {number} captured
 * @property {Sweep[]} leftovers
 * @property {number} leftOver How many stones they hold.
 */

/** @type {(rules: Rules, stones: number) => Position} */
export const startPosition = ({ pits }, stones) =>
  Array.from({ length: 2 * pits + 2 }, (_, place) => (place % (pits + 1) === pits ? 0 : stones));

/** @type {(position: Position) => Position} */
export const flipped = (position) => position.slice(position.length / 2).concat(position.slice(0, position.length / 2));

/** @type {(position: Position) => number} */
export const storeLead = (position) => position[position.length / 2 - 1] - position[position.length - 1];

/** @type {(position: Position, side: number) => number} */
function stonesOnSide(position, side) {
  const first = (side * position.length) / 2;
  let sum = 0;
  for (let place = first; place < first + position.length / 2 - 1; place++) sum += position[place];
  return sum;
}

/** @type {(position: Position) => number} */
export const stonesInPlay = (position) => stonesOnSide(position, 0) + stonesOnSide(position, 1);

/**
 * The pit nearest the store comes first, as its move is more often good.
 * @param {Position} position
 * @returns {number[]}
 */
export function legalMoves(position) {
  const moves = [];
  for (let pit = position.length / 2 - 2; pit >= 0; pit--) if (position[pit] > 0) moves.push(pit);
  return moves;
}

/**
 * Sows a pit of the mover's on `board`, and any that the relay goes on from.
 * @param {Rules} rules
 * @param {Position} board
 * @param {number} pit
 * @returns {{laps: Lap[], landing: number}}
 */
export function sow({ pits, relay }, board, pit) {
  const laps = [];
  let place = pit;
  do {
    /** @type {Lap} */
    const lap = { from: place, sown: [] };
    let hand = board[place];
    for (board[place] = 0; hand > 0; hand--) {
      place = (place + 1) % (2 * pits + 1);
      board[place]++;
      lap.sown.push(place);
    }
    laps.push(lap);
  } while (board[place] > 1 && (relay === "any" ? place !== pits : relay === "own" && place < pits));
  return { laps, landing: place };
}

/** @type {(board: Position, sweeps: Sweep[]) => number} */
export function sweepStones(board, sweeps) {
  let moved = 0;
  for (const { from, to } of sweeps) {
    moved += board[from];
    board[to] += board[from];
    board[from] = 0;
  }
  return moved;
}

/** @type {(rules: Rules, board: Position, landing: number) => Sweep[]} */
export function capturesAt({ pits, capture }, board, landing) {
  if (capture === "none" || landing >= pits || board[landing] !== 1) return [];
  const facing = 2 * pits - landing;
  const places = board[facing] > 0 ? [facing] : [];
  if (capture === "always" || (capture === "both" && board[facing] > 0)) places.push(landing);
  return places.map((from) => ({ from, to: pits }));
}

/** @type {(rules: Rules, board: Position) => Sweep[]} */
function leftoversOf({ pits, leftovers }, board) {
  const stores = [pits, 2 * pits + 1];
  return board.flatMap((stones, from) => {
    const side = Number(from > pits);
    return stones === 0 || stores.includes(from) ? [] : [{ from, to: stores[leftovers === "owner" ? side : 1 - side] }];
  });
}

/**
 * Plays one move, from a pit that holds stones.
 * @param {Rules} rules
 * @param {Position} position
 * @param {number} pit
 * @returns {Outcome}
 */
export function play(rules, position, pit) {
  const board = position.slice();
  const { laps, landing } = sow(rules, board, pit);
  const captures = capturesAt(rules, board, landing);
  const captured = sweepStones(board, captures);
  const over = stonesOnSide(board, 0) === 0 || stonesOnSide(board, 1) === 0;
  const leftovers = over ? leftoversOf(rules, board) : [];
  const leftOver = sweepStones(board, leftovers);
  const next = over ? "over" : landing === rules.pits ? "again" : "turn";
  const gain = storeLead(board) - storeLead(position);
  return { after: next === "turn" ? flipped(board) : board, next, gain, laps, captures, captured, leftovers, leftOver };
}
