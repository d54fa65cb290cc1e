// The page: it turns clicks and keys into moves, lets the computer answer, and says what happened.
import { html } from "../dom.js";
import { Board, pause } from "./board.js";
import { LEVELS } from "./levels.js";
import { Match } from "./match.js";
import { TEXTS } from "./texts.js";
import { Thinker } from "./thinker.js";

/** So that a person sees one move end before the next begins. */
const SHORTEST_THOUGHT = 550;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {(id: string) => HTMLSelectElement} */
const choice = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const dialog = /** @type {HTMLDialogElement} */ (byId("setup"));

/**
 * @type {{name: string, rules: import("./rules.js").Rules, stones: number, knownStones: number[],
 *   model: import("./network.js").Model, engine: string}}
 */
const data = JSON.parse(byId("data").textContent ?? "");
const { rules } = data;

let texts = navigator.language.startsWith("da") ? TEXTS.da : TEXTS.en;
let match = new Match(rules, { stones: data.stones, starter: 0, people: 1 });
/** Counts undos and new games. Work that began before the latest one is dropped. */
let epoch = 0;
let busy = false;
let cannotThink = false;
/** @type {import("./search.js").View | "sought" | null} */
let advice = null;
/** @type {() => string} What happened last, in whichever language is shown. */
let news = () => "";

const board = new Board(byId("board"), rules, pick);
const thinker = new Thinker(data.engine, rules, data.model, () => {
  cannotThink = true;
  render();
});

/** @type {(seat: number) => import("./texts.js").Who} */
function who(seat) {
  if (match.setup.people === 2) return texts.player(seat);
  return seat === 0 ? null : data.name || texts.computer;
}

const personMayMove = () => !busy && !match.now.over && match.isPerson(match.now.seat);

/** @returns {string} */
function status() {
  const { seat, over } = match.now;
  if (over && !busy) {
    const [near, far] = [match.board[rules.pits], match.board[2 * rules.pits + 1]];
    return near === far ? texts.drawn(near) : texts.won(who(Number(far > near)), Math.max(near, far), Math.min(near, far));
  }
  if (busy) return "";
  if (cannotThink && (advice || !match.isPerson(seat))) return texts.failed;
  if (advice) return advice === "sought" ? texts.seeking : texts.advice(advice.move + 1, data.model.margins);
  return match.isPerson(seat) ? texts.turn(who(seat)) : texts.thinking(who(seat));
}

/** @type {(value: number) => string} */
function hintText(value) {
  if (!data.model.margins) return `${Math.round(50 + 50 * value)}%`;
  const margin = Math.round(value);
  return margin > 0 ? `+${margin}` : margin < 0 ? `−${-margin}` : "0";
}

/** @type {(id: string, text: string) => void} */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // Or a screen reader says it again.
}

function render() {
  const { seat, over } = match.now;
  setText("news", news());
  setText("status", status());
  byId("status").classList.toggle("result", over && !busy);
  for (const side of [0, 1]) {
    setText(`name-${side}`, who(side) ?? texts.you);
    byId(`name-${side}`).classList.toggle("active", !over && side === seat);
  }
  byId("undo").setAttribute("aria-disabled", String(match.undoPoint < 0));
  byId("hint").setAttribute("aria-disabled", String(!personMayMove()));
  byId("level-label").hidden = match.setup.people === 2;
  board.annotate((place) => {
    const [side, pit, count] = [Number(place > rules.pits), place % (rules.pits + 1), match.board[place]];
    const view = side === seat && advice !== "sought" ? advice : null;
    const value = view?.values[pit] ?? null;
    const hint = value === null ? "" : hintText(value);
    const label = pit === rules.pits ? texts.store(who(side), count) : texts.pit(who(side), pit + 1, count);
    const playable = personMayMove() && side === seat && count > 0;
    return { label: hint ? `${label}. ${texts.labels.hint}: ${hint}` : label, playable, hint, best: view?.move === pit };
  });
}

function translate() {
  document.documentElement.lang = texts === TEXTS.da ? "da" : "en";
  for (const [key, text] of Object.entries(texts.labels)) {
    document.querySelectorAll(`[data-text="${key}"]`).forEach((element) => (element.textContent = text));
  }
  byId("language").lang = texts === TEXTS.da ? "en" : "da";
  byId("board").setAttribute("aria-label", texts.labels.board);
  byId("rules").replaceChildren(...texts.rules(rules).map((rule) => html("li", {}, rule)));
  texts.levels.forEach((name, level) => (choice("level").options[level].textContent = `${level + 1}. ${name}`));
  nameStarters();
  render();
}

function nameStarters() {
  const names = choice("people").value === "2" ? [0, 1].map(texts.player) : [texts.you, texts.computer];
  names.forEach((name, seat) => (choice("starter").options[seat].textContent = name));
}

/** @param {number} pit */
async function makeMove(pit) {
  const [began, { seat }] = [epoch, match.now];
  const outcome = match.move(pit);
  const remarks = () => [
    texts.played(who(seat), pit + 1),
    outcome.captured > 0 ? texts.captured(outcome.captured) : "",
    { again: texts.again, over: texts.emptied, turn: "" }[outcome.next],
  ];
  news = () => remarks().filter(Boolean).join(" ");
  [busy, advice] = [true, null];
  render();
  await board.animate(seat, pit, outcome);
  if (began === epoch) await carryOn();
}

/** Hands the turn to a person, or has the computer take it. */
async function carryOn() {
  const [began, { position, seat, over }] = [epoch, match.now];
  busy = false;
  render();
  if (over || match.isPerson(seat)) return;
  const [view] = await Promise.all([thinker.ask({ position, level: choice("level").selectedIndex }), pause(SHORTEST_THOUGHT)]);
  if (began === epoch) await makeMove(view.move);
}

/** @param {number} place */
function pick(place) {
  const pit = place - match.now.seat * (rules.pits + 1);
  if (personMayMove() && pit >= 0 && pit < rules.pits && match.now.position[pit] > 0) void makeMove(pit);
}

/** @param {() => string} remark */
function restartFromMatch(remark) {
  epoch++;
  [advice, news] = [null, remark];
  board.show(match.board);
  void carryOn();
}

function undo() {
  if (match.undoPoint < 0) return;
  match.undo();
  restartFromMatch(() => texts.undone);
}

async function hint() {
  if (!personMayMove() || advice) return;
  const asked = match.now;
  advice = "sought";
  render();
  const view = await thinker.ask({ position: asked.position, hint: true });
  if (asked !== match.now || advice !== "sought") return;
  advice = view;
  render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (dialog.open || event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = { h: hint, u: undo, n: () => dialog.showModal() }[event.key.toLowerCase()];
  if (/^[1-7]$/.test(event.key)) pick(match.now.seat * (rules.pits + 1) + Number(event.key) - 1);
  else if (arrow && byId("board").contains(document.activeElement)) board.moveFocus(arrow[0], arrow[1]);
  else if (action) void action();
  else return;
  event.preventDefault();
}

document.title = data.name ? `Kalaha: ${data.name}` : "Kalaha";
choice("level").append(...LEVELS.map((_, level) => html("option", { value: level + 1 })));
choice("level").selectedIndex = 2;
choice("stones").append(...data.knownStones.map((stones) => html("option", {}, String(stones))));
choice("stones").value = String(data.stones);
choice("people").addEventListener("change", nameStarters);
byId("undo").addEventListener("click", undo);
byId("hint").addEventListener("click", hint);
byId("new").addEventListener("click", () => dialog.showModal());
byId("cancel").addEventListener("click", () => dialog.close());
byId("start").addEventListener("click", () => {
  const [stones, starter, people] = ["stones", "starter", "people"].map((id) => Number(choice(id).value));
  dialog.close();
  match = new Match(rules, { stones, starter, people });
  restartFromMatch(() => "");
});
byId("language").addEventListener("click", () => {
  texts = texts === TEXTS.da ? TEXTS.en : TEXTS.da;
  translate();
});
document.addEventListener("keydown", onKey);
board.show(match.board);
translate();
