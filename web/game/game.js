// The page: it turns clicks and keys into moves, lets the computer answer, and says what happened.
import { byId, choice, html } from "../dom.js";
import { Board, pause } from "./board.js";
import { Match } from "./match.js";
import { Memory } from "./memory.js";
import { describeTurn } from "./news.js";
import { SetupDialog } from "./setup.js";
import { TEXTS } from "./texts.js";
import { Thinker } from "./thinker.js";

/** So that a person sees one move end before the next begins. */
const SHORTEST_THOUGHT = 550;
const FIRST_LEVEL = 4;

/** @type {{name: string, stones: number, levels: import("./levels.js").Level[], games: import("./match.js").Game[], engine: string}} */
const data = JSON.parse(byId("data").textContent ?? "");
const { games, levels } = data;
const { pits } = games[0].rules;

const memory = new Memory(games, data.stones);
const kept = memory.load();
let texts = String(kept?.language ?? navigator.language).startsWith("da") ? TEXTS.da : TEXTS.en;
let match = kept?.match ?? new Match(games[0], { stones: data.stones, starter: 0, people: 1 });
/** Counts undos and new games. Work that began before the latest one is dropped. */
let epoch = 0;
let busy = false;
let cannotThink = false;
/** @type {import("./search.js").View | "sought" | null} */
let advice = null;
let wasUndone = false;
/** Which lap of a relay is being sown, from 0. */
let lap = 0;

let board = new Board(byId("board"), match.rules, pick);
const thinker = new Thinker(data.engine, () => {
  cannotThink = true;
  render();
});
const dialog = new SetupDialog(
  games,
  () => texts,
  (people) => (people === 2 ? [0, 1].map(texts.player) : [texts.you, data.name || texts.computer]),
  ({ game, level, ...setup }) => {
    choice("level").value = String(level);
    match = new Match(games[game], setup);
    restartFromMatch(false);
  },
);

const level = () => Number(choice("level").value);
const remember = () => memory.save({ match, level: level(), language: document.documentElement.lang });
const openDialog = () => dialog.open({ ...match.setup, game: games.indexOf(match.game), level: level() });

/** @type {(seat: number) => import("./texts.js").Who} */
function who(seat) {
  if (match.setup.people === 2) return texts.player(seat);
  return seat === 0 ? null : data.name || texts.computer;
}

const personMayMove = () => !busy && !match.now.over && match.isPerson(match.now.seat);

/** @returns {string} */
function lapText() {
  const { seat, outcome } = match.played[match.played.length - 1];
  const { from } = outcome.laps[lap];
  return texts.lap(lap + 1, who(from > pits ? 1 - seat : seat), (from % (pits + 1)) + 1);
}

/** @returns {string} */
function status() {
  const { seat, over } = match.now;
  if (over && !busy) {
    const [near, far] = [match.board[pits], match.board[2 * pits + 1]];
    return near === far ? texts.drawn(near) : texts.won(who(Number(far > near)), Math.max(near, far), Math.min(near, far));
  }
  if (busy) return lap > 0 ? lapText() : "";
  if (cannotThink && (advice || !match.isPerson(seat))) return texts.failed;
  if (advice) return advice === "sought" ? texts.seeking : texts.advice(advice.move + 1, match.game.model.margins);
  return match.isPerson(seat) ? texts.turn(who(seat)) : texts.thinking(who(seat));
}

/** @type {(value: number) => string} */
function hintText(value) {
  if (!match.game.model.margins) return `${Math.round(50 + 50 * value)}%`;
  const margin = Math.round(value);
  return margin > 0 ? `+${margin}` : margin < 0 ? `−${-margin}` : "0";
}

/** @type {(id: string, text: string) => void} */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // Or a screen reader says it again.
}

function render() {
  const { seat, over } = match.now;
  // The turn is the mover's until the stones have landed.
  const marked = busy ? match.played.at(-1)?.seat : over ? null : seat;
  setText("news", wasUndone ? texts.undone : describeTurn(match, texts, who));
  setText("status", status());
  byId("status").classList.toggle("result", over && !busy);
  for (const side of [0, 1]) {
    setText(`name-${side}`, who(side) ?? texts.you);
    byId(`name-${side}`).classList.toggle("active", side === marked);
  }
  byId("undo").setAttribute("aria-disabled", String(match.undoPoint < 0));
  byId("hint").setAttribute("aria-disabled", String(!personMayMove()));
  byId("level-label").hidden = match.setup.people === 2;
  board.annotate((place) => {
    const [side, pit, count] = [Number(place > pits), place % (pits + 1), match.board[place]];
    const view = side === seat && advice !== "sought" ? advice : null;
    const value = view?.values[pit] ?? null;
    const hint = value === null ? "" : hintText(value);
    const label = pit === pits ? texts.store(who(side), count) : texts.pit(who(side), pit + 1, count);
    const playable = personMayMove() && side === seat && count > 0;
    return { label: hint ? `${label}. ${texts.labels.hint}: ${hint}` : label, playable, hint, best: view?.move === pit };
  });
}

function explainRules() {
  setText("rules-title", games.length > 1 ? `${texts.labels.rules}: ${texts.games[match.rules.name]}` : texts.labels.rules);
  byId("rules").replaceChildren(...texts.rules(match.rules).filter(Boolean).map((rule) => html("li", {}, rule)));
}

function translate() {
  document.documentElement.lang = texts === TEXTS.da ? "da" : "en";
  for (const [key, text] of Object.entries(texts.labels)) {
    document.querySelectorAll(`[data-text="${key}"]`).forEach((element) => (element.textContent = text));
  }
  byId("language").lang = texts === TEXTS.da ? "en" : "da";
  byId("board").setAttribute("aria-label", texts.labels.board);
  explainRules();
  if (data.name) choice("people").options[0].textContent = data.name;
  for (const id of ["level", "setup-level"]) {
    texts.levels.forEach((name, index) => (choice(id).options[index].textContent = `${index + 1}. ${name}`));
  }
  render();
}

/** @param {number} pit */
async function makeMove(pit) {
  const began = epoch;
  const { seat, outcome } = match.move(pit);
  thinker.cancel();
  remember();
  [busy, advice, wasUndone, lap] = [true, null, false, 0];
  render();
  await board.animate(match.latestTurn.length === 1, seat, outcome, (next) => {
    lap = next;
    render();
  });
  if (began === epoch) await carryOn();
}

/** Hands the turn to a person, or has the computer take it. */
async function carryOn() {
  const [began, { position, seat, over }] = [epoch, match.now];
  busy = false;
  render();
  if (over || match.isPerson(seat)) return;
  const [view] = await Promise.all([thinker.ask({ position, level: levels[level() - 1] }), pause(SHORTEST_THOUGHT)]);
  if (began === epoch) await makeMove(view.move);
}

/** @param {number} place */
function pick(place) {
  if (busy && lap > 0) board.isHurried = true;
  const pit = place - match.now.seat * (pits + 1);
  if (personMayMove() && match.isLegal(pit)) void makeMove(pit);
}

/** @param {boolean} afterUndo */
function restartFromMatch(afterUndo) {
  epoch++;
  thinker.cancel();
  remember();
  [advice, wasUndone] = [null, afterUndo];
  setUpTable();
}

function setUpTable() {
  board.showing++;
  if (board.rules !== match.rules) board = new Board(byId("board"), match.rules, pick);
  board.show(match.board);
  explainRules();
  thinker.prepareFor(match.game);
  void carryOn();
}

function undo() {
  if (match.undoPoint < 0) return;
  match.undo();
  restartFromMatch(true);
}

async function hint() {
  if (!personMayMove() || advice) return;
  advice = "sought";
  render();
  advice = await thinker.ask({ position: match.now.position, level: levels[levels.length - 1], hint: true }); // A move or an undo cancels it.
  render();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (dialog.element.open || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = { h: hint, u: undo, n: openDialog }[event.key.toLowerCase()];
  // The list of levels keeps its arrows, and so do the open rules, which may need scrolling.
  const hasOwnArrows = event.target instanceof Element && event.target.closest("select, details[open]");
  if (/^[0-9]$/.test(event.key)) pick(match.now.seat * (pits + 1) + Number(event.key) - 1);
  else if (arrow && !hasOwnArrows) board.moveFocus(arrow[0], arrow[1]);
  else if (action) void action();
  else return;
  event.preventDefault();
}

document.title = data.name ? `Kalaha: ${data.name}` : "Kalaha";
for (const id of ["level", "setup-level"]) choice(id).append(...levels.map((_, index) => html("option", { value: index + 1 })));
choice("level").value = String(kept?.level);
if (choice("level").selectedIndex < 0) choice("level").value = String(FIRST_LEVEL);
choice("level").addEventListener("change", remember);
// After a choice by mouse or finger, the arrows are for the board again.
byId("level").addEventListener("pointerdown", () => byId("level").addEventListener("change", () => byId("level").blur(), { once: true }));
byId("undo").addEventListener("click", undo);
byId("hint").addEventListener("click", hint);
byId("new").addEventListener("click", openDialog);
byId("language").addEventListener("click", () => {
  texts = texts === TEXTS.da ? TEXTS.en : TEXTS.da;
  translate();
  remember();
});
document.addEventListener("keydown", onKey);
setUpTable();
translate();
