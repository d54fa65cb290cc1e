// One game: whose turn it is, and the way back. Seat 0 is the near side of the board.
import { flipped, legalMoves, play, startPosition } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */
/** @typedef {{rules: import("./rules.js").Rules, knownStones: number[], model: import("./network.js").Model}} Game One that the page offers. */
/** @typedef {{stones: number, starter: number, people: number}} Setup With one person, the computer has seat 1. */
/** @typedef {{seat: number, pit: number, outcome: import("./rules.js").Outcome}} Played */

export class Match {
  /**
   * @param {Game} game
   * @param {Setup} setup
   */
  constructor(game, setup) {
    this.game = game;
    this.rules = game.rules;
    this.setup = setup;
    /** @type {Played[]} */
    this.played = [];
  }

  /** @returns {{position: Position, seat: number, over: boolean}} */
  get now() {
    const last = this.played.at(-1);
    if (!last) return { position: startPosition(this.rules, this.setup.stones), seat: this.setup.starter, over: false };
    const { after, next } = last.outcome;
    return { position: after, seat: next === "turn" ? 1 - last.seat : last.seat, over: next === "over" };
  }

  /** @returns {Position} As seat 0 sees it. */
  get board() {
    return this.now.seat === 0 ? this.now.position : flipped(this.now.position);
  }

  /** @returns {number[]} */
  get moves() {
    return this.played.map(({ pit }) => pit);
  }

  /** @returns {Played[]} The last move, and those before it that the same player made in a row. */
  get latestTurn() {
    return this.played.slice(this.played.findLastIndex(({ seat }) => seat !== this.played.at(-1)?.seat) + 1);
  }

  /** @type {(seat: number) => boolean} */
  isPerson(seat) {
    return seat < this.setup.people;
  }

  /** @type {(pit: number) => boolean} */
  isLegal(pit) {
    return legalMoves(this.now.position).includes(pit);
  }

  /** @type {(pit: number) => Played} */
  move(pit) {
    const { position, seat } = this.now;
    const move = { seat, pit, outcome: play(this.rules, position, pit) };
    this.played.push(move);
    return move;
  }

  /** @returns {number} How many moves came before a person's last, or -1. */
  get undoPoint() {
    return this.played.findLastIndex(({ seat }) => this.isPerson(seat));
  }

  undo() {
    if (this.undoPoint >= 0) this.played.length = this.undoPoint;
  }
}
