// The dialog that starts a new game.
import { byId, choice, html } from "../dom.js";

/** @typedef {import("./match.js").Setup & {level: number, game: number}} Choices The game is an index. */

const FIELDS = /** @type {const} */ ({ game: "setup-rules", people: "people", starter: "starter", stones: "stones", level: "setup-level" });
/** A second tap within this time, and this many pixels, is part of the first. */
const DOUBLE_TAP = { milliseconds: 500, pixels: 32 };

/**
 * The dialog comes or goes at the first of two quick taps, so the second would hit something else.
 * @param {HTMLElement[]} buttons
 */
function ignoreSecondTaps(buttons) {
  /** @type {MouseEvent | null} */
  let first = null;
  for (const button of buttons) button.addEventListener("click", (event) => (first = event.detail > 0 ? event : null));
  /** @type {(event: MouseEvent) => void} */
  const swallow = (event) => {
    if (!first || event.detail === 0 || event.timeStamp - first.timeStamp > DOUBLE_TAP.milliseconds) return;
    if (Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) > DOUBLE_TAP.pixels) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("mousedown", swallow, true); // That is what opens a list.
  addEventListener("click", swallow, true);
}

export class SetupDialog {
  /**
   * @param {import("./match.js").Game[]} games
   * @param {() => typeof import("./texts.js").TEXTS.en} texts
   * @param {(people: number) => string[]} namesOfSeats
   * @param {(choices: Choices) => void} onStart
   */
  constructor(games, texts, namesOfSeats, onStart) {
    this.element = /** @type {HTMLDialogElement} */ (byId("setup"));
    this.games = games;
    this.texts = texts;
    this.namesOfSeats = namesOfSeats;
    if (games.length === 1) byId("rules-label").hidden = byId("rules-summary").hidden = true;
    choice("setup-rules").addEventListener("change", () => this.followRules(Number(choice("stones").value)));
    choice("people").addEventListener("change", () => this.followPeople());
    byId("cancel").addEventListener("click", () => this.element.close());
    byId("start").addEventListener("click", () => {
      const [game, people, starter, stones, level] = Object.values(FIELDS).map((id) => Number(choice(id).value));
      this.element.close();
      onStart({ game, people, starter, stones, level });
    });
    ignoreSecondTaps(["new", "cancel", "start"].map(byId));
  }

  /** @param {Choices} current What the game on the board has. */
  open(current) {
    const names = this.games.map(({ rules }, value) => html("option", { value }, this.texts().games[rules.name] ?? rules.name));
    choice("setup-rules").replaceChildren(...names);
    for (const [name, id] of Object.entries(FIELDS)) choice(id).value = String(current[/** @type {keyof Choices} */ (name)]);
    this.followRules(current.stones);
    this.followPeople();
    this.element.showModal();
  }

  /** @param {number} wanted The stones to keep, if the game has them. */
  followRules(wanted) {
    const { rules, knownStones } = this.games[Number(choice("setup-rules").value)];
    byId("rules-summary").textContent = this.texts().summary(rules);
    choice("stones").replaceChildren(...knownStones.map((stones) => html("option", {}, String(stones))));
    choice("stones").selectedIndex = Math.max(0, knownStones.indexOf(wanted));
  }

  followPeople() {
    const people = Number(choice("people").value);
    this.namesOfSeats(people).forEach((name, seat) => (choice("starter").options[seat].textContent = name));
    choice("setup-level").disabled = people === 2;
  }
}
