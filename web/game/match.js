// One game: whose turn it is, and the way back. Seat 0 is the near side of the board.
import { flipped, play, startPosition } from "./rules.js";

/** @typedef {import("./rules.js").Position} Position */

export class Match {
  /**
   * @param {import("./rules.js").Rules} rules
   * @param {{stones: number, starter: number, people: number}} setup With one person, the computer has seat 1.
   */
  constructor(rules, setup) {
    this.rules = rules;
    this.setup = setup;
    this.states = [{ position: startPosition(rules, setup.stones), seat: setup.starter, over: false }];
  }

  /** @returns {{position: Position, seat: number, over: boolean}} */
  get now() {
    return this.states[this.states.length - 1];
  }

  /** @returns {Position} As seat 0 sees it. */
  get board() {
    return this.now.seat === 0 ? this.now.position : flipped(this.now.position);
  }

  /** @type {(seat: number) => boolean} */
  isPerson(seat) {
    return seat < this.setup.people;
  }

  /** @type {(pit: number) => import("./rules.js").Outcome} */
  move(pit) {
    const { position, seat } = this.now;
    const outcome = play(this.rules, position, pit);
    this.states.push({ position: outcome.after, seat: outcome.next === "turn" ? 1 - seat : seat, over: outcome.next === "over" });
    return outcome;
  }

  /** @returns {number} The state in which a person last chose a move, or -1. */
  get undoPoint() {
    return this.states.slice(0, -1).findLastIndex(({ seat }) => this.isPerson(seat));
  }

  undo() {
    if (this.undoPoint >= 0) this.states.length = this.undoPoint + 1;
  }
}
