// The page's end of the thread that thinks.

/** @typedef {import("./rules.js").Position} Position */
/** @typedef {import("./search.js").View} View */
/** @typedef {import("./match.js").Game} Game */

export class Thinker {
  /**
   * @param {string} source The script of the thread.
   * @param {() => void} onFailure
   */
  constructor(source, onFailure) {
    const address = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    /** @type {((view: View) => void) | null} */
    this.answer = null;
    /** @type {Game | null} */
    this.game = null;
    /** @type {() => Worker} */
    this.start = () => {
      const worker = new Worker(address);
      worker.addEventListener("message", ({ data }) => {
        if (worker !== this.worker) return;
        this.answer?.(data);
        this.answer = null;
      });
      worker.addEventListener("error", () => worker === this.worker && onFailure());
      worker.postMessage(this.game);
      return worker;
    };
    /** @type {Worker | null} */
    this.worker = null;
  }

  /**
   * Only this game's model is ever unpacked.
   * @param {Game} game
   */
  prepareFor(game) {
    if (game === this.game) return;
    this.worker?.terminate();
    [this.game, this.answer] = [game, null];
    this.worker = this.start();
  }

  /** The open question, if there is one, is never answered. A search cannot listen, so its thread is ended. */
  cancel() {
    if (!this.answer) return;
    this.worker?.terminate();
    this.worker = this.answer = null;
  }

  /**
   * @param {{position: Position, level: import("./levels.js").Level, hint?: true}} question
   * @returns {Promise<View>}
   */
  ask(question) {
    this.cancel();
    this.worker ??= this.start();
    this.worker.postMessage(question);
    return new Promise((resolve) => (this.answer = resolve));
  }
}
