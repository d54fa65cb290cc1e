// The page's end of the thread that thinks.

/** @typedef {import("./rules.js").Position} Position */
/** @typedef {import("./search.js").View} View */

export class Thinker {
  /**
   * @param {string} source The script of the thread.
   * @param {import("./rules.js").Rules} rules
   * @param {import("./network.js").Model} model
   * @param {() => void} onFailure
   */
  constructor(source, rules, model, onFailure) {
    /** @type {((view: View) => void)[]} */
    this.waiting = [];
    this.worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    this.worker.addEventListener("message", ({ data }) => this.waiting.shift()?.(data));
    this.worker.addEventListener("error", onFailure);
    this.worker.postMessage({ rules, model });
  }

  /**
   * @param {{position: Position, level: number} | {position: Position, hint: true}} question
   * @returns {Promise<View>}
   */
  ask(question) {
    this.worker.postMessage(question);
    return new Promise((resolve) => this.waiting.push(resolve));
  }
}
