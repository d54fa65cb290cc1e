// The board on the screen: its pits, its stones and their flights. Places are as seat 0 sees them.
import { html } from "../dom.js";

const COLOURS = 6;
const GOLDEN_ANGLE = 2.39996;
const FLIGHT_MILLISECONDS = 420;
const BETWEEN_LAPS = 550;

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const isStill = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Its cell when the board lies down, and when it stands up on a phone with the near store lowest.
 * @param {import("./rules.js").Rules} rules
 * @param {number} place
 * @returns {Record<string, string | number>}
 */
function cellOf({ pits, clockwise }, place) {
  const near = place <= pits;
  const along = near ? pits - place : place - pits; // 0 at the near store.
  const isStore = place % (pits + 1) === pits;
  return {
    "--column": 1 + (clockwise ? along : pits + 1 - along),
    "--row": isStore ? "1 / 3" : near ? 2 : 1,
    "--upright-row": pits + 2 - along,
    "--upright-column": isStore ? "1 / 3" : near === clockwise ? 2 : 1,
  };
}

export class Board {
  /**
   * @param {HTMLElement} element
   * @param {import("./rules.js").Rules} rules
   * @param {(place: number) => void} onPick
   */
  constructor(element, rules, onPick) {
    this.rules = rules;
    this.showing = 0; // Counts calls of `show`, each of which ends any animation.
    this.isHurried = false; // Setting it skips to the end of a relay.
    element.replaceChildren();
    element.style.setProperty("--pits", String(rules.pits));
    element.classList.toggle("clockwise", rules.clockwise);
    this.places = Array.from({ length: 2 * rules.pits + 2 }, (_, place) => {
      const isStore = place % (rules.pits + 1) === rules.pits;
      const parts = ["bowl", "count", "number", "hint"].map((name) => html("span", { class: name, "aria-hidden": "true" }));
      const hole = isStore ? html("div", { class: "store", role: "img" }, ...parts) : html("button", { class: "pit" }, ...parts);
      hole.classList.add(place <= rules.pits ? "near" : "far");
      for (const [name, value] of Object.entries(cellOf(rules, place))) hole.style.setProperty(name, String(value));
      if (!isStore) parts[2].textContent = String((place % (rules.pits + 1)) + 1);
      if (!isStore) hole.addEventListener("click", () => onPick(place));
      element.append(hole);
      return { hole, bowl: parts[0], count: parts[1], hint: parts[3] };
    });
  }

  /** @param {import("./rules.js").Position} board */
  show(board) {
    this.showing++;
    this.places.forEach(({ hole, bowl }, place) => {
      hole.classList.remove("played", "lifted", "captured", "lucky");
      bowl.replaceChildren(
        ...Array.from({ length: board[place] }, (_, i) => html("span", { class: `stone colour-${(place * 5 + i) % COLOURS}` })),
      );
      this.arrange(place);
    });
  }

  /**
   * Lays a place's stones out like the seeds of a sunflower.
   * @param {number} place
   */
  arrange(place) {
    const { bowl, count } = this.places[place];
    const stones = /** @type {HTMLElement[]} */ (Array.from(bowl.children));
    const room = place % (this.rules.pits + 1) === this.rules.pits ? 22 : 6;
    stones.forEach((stone, i) => {
      const radius = 33 * Math.sqrt((i + 0.45) / Math.max(room, stones.length));
      stone.style.left = `${50 + radius * Math.cos(i * GOLDEN_ANGLE + place)}%`;
      stone.style.top = `${50 + radius * Math.sin(i * GOLDEN_ANGLE + place)}%`;
    });
    count.textContent = String(stones.length);
  }

  /**
   * Moves the top stone of one place to another.
   * @param {number} from
   * @param {number} to
   */
  fly(from, to) {
    const stone = this.places[from].bowl.lastElementChild;
    if (!stone) return;
    const before = stone.getBoundingClientRect();
    this.places[to].bowl.append(stone);
    this.arrange(from);
    this.arrange(to);
    if (isStill() || this.isHurried) return;
    const after = stone.getBoundingClientRect();
    const [x, y] = [before.x - after.x, before.y - after.y];
    stone.animate(
      [
        { transform: `translate(${x}px, ${y}px)`, zIndex: 5 },
        { transform: `translate(${x / 2}px, ${y / 2 - after.height}px) scale(1.45)`, zIndex: 5 },
        { transform: "none", zIndex: 5 },
      ],
      { duration: FLIGHT_MILLISECONDS, easing: "ease-in-out" },
    );
  }

  /**
   * Acts out a move, unless `show` is called meanwhile.
   * @param {boolean} startsTurn Otherwise the marks of the turn's earlier moves stay.
   * @param {number} seat
   * @param {import("./rules.js").Outcome} outcome
   * @param {(lap: number) => void} onLap Hears of each lap of a relay after the first.
   */
  async animate(startsTurn, seat, outcome, onLap = () => undefined) {
    const showing = this.showing;
    this.isHurried = false;
    /** @type {(milliseconds: number, evenIfStill?: boolean) => Promise<boolean>} */
    const goesOnAfter = async (milliseconds, evenIfStill = false) => {
      if ((evenIfStill || !isStill()) && !this.isHurried) await pause(milliseconds);
      return showing === this.showing;
    };
    /** @type {(place: number) => number} */
    const seen = (place) => (place + seat * (this.rules.pits + 1)) % this.places.length;
    /** @type {(place: number, name: string) => void} */
    const mark = (place, name) => this.places[seen(place)].hole.classList.add(name);

    for (const { hole } of this.places) hole.classList.remove("captured", "lucky", ...(startsTurn ? ["played"] : []));
    mark(outcome.laps[0].from, "played");
    for (const [lap, { from, sown }] of outcome.laps.entries()) {
      if (lap > 0) {
        mark(from, "lifted");
        onLap(lap);
        if (!(await goesOnAfter(BETWEEN_LAPS, true))) return;
      }
      for (const place of sown) {
        this.fly(seen(from), seen(place));
        if (!(await goesOnAfter(Math.min(lap > 0 ? 140 : 210, 2200 / sown.length)))) return;
      }
      this.places[seen(from)].hole.classList.remove("lifted");
    }
    this.isHurried = false;
    if (outcome.next === "again") mark(this.rules.pits, "lucky");
    for (const { from } of outcome.captures) mark(from, "captured");
    for (const sweeps of [outcome.captures, outcome.leftovers].filter((list) => list.length > 0)) {
      if (!(await goesOnAfter(700))) return;
      for (const { from, to } of sweeps) {
        while (this.places[seen(from)].bowl.firstChild) {
          this.fly(seen(from), seen(to));
          if (!(await goesOnAfter(45))) return;
        }
      }
    }
    await goesOnAfter(FLIGHT_MILLISECONDS / 2);
  }

  /**
   * @param {(place: number) => {label: string, playable: boolean, hint: string, best: boolean}} describe
   */
  annotate(describe) {
    this.places.forEach(({ hole, hint }, place) => {
      const note = describe(place);
      hole.setAttribute("aria-label", note.label);
      // Not `disabled`, which would take the keyboard's focus away after every move.
      if (hole instanceof HTMLButtonElement) hole.setAttribute("aria-disabled", String(!note.playable));
      hole.classList.toggle("best", note.best);
      hint.textContent = note.hint;
    });
  }

  /**
   * Moves the focus to the nearest pit in a direction on the screen, or onto the board.
   * @param {number} dx
   * @param {number} dy
   */
  moveFocus(dx, dy) {
    const pits = this.places.filter(({ hole }) => hole instanceof HTMLButtonElement);
    const focused = pits.find(({ hole }) => hole === document.activeElement);
    if (!focused) return (pits.find(({ hole }) => hole.getAttribute("aria-disabled") === "false") ?? pits[0]).hole.focus();
    const from = focused.hole.getBoundingClientRect();
    const ahead = pits
      .map(({ hole }) => {
        const { x, y } = hole.getBoundingClientRect();
        return { hole, forward: (x - from.x) * dx + (y - from.y) * dy, distance: Math.hypot(x - from.x, y - from.y) };
      })
      .filter(({ forward }) => forward > 1);
    ahead.sort((a, b) => a.distance - b.distance)[0]?.hole.focus();
  }
}
