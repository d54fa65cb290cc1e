// The viewer: it steps through saved games on the game page's board, and marks where each turned.
import { byId, choice, html } from "../dom.js";
import { Board } from "../game/board.js";
import { judgementOf, marginText, storyOf } from "./story.js";

/** @typedef {import("./story.js").Step} Step */

/** @type {{name: string, game: string, rules: import("../game/rules.js").Rules, firstNumber: number, games: import("./story.js").SavedGame[]}} */
const data = JSON.parse(byId("data").textContent ?? "");
const { rules, games } = data;

const board = new Board(byId("board"), rules, (place) => {
  const step = story.steps[shown];
  if (step && place === placeOf(step.seat, step.pit)) forward();
});
let game = games[0];
let story = storyOf(rules, game);
/** The board is the one before this move. */
let shown = 0;

/** @type {(seat: number, pit: number) => number} */
const placeOf = (seat, pit) => seat * (rules.pits + 1) + pit;

/** @type {(step: Step, ply: number) => string} */
function headlineOf(step, ply) {
  const doubt = step.proven ? "" : "perhaps ";
  const remark = step.turn ? `: ${doubt}the move that ${step.value < 0 ? "lost the game" : "lost the win"}` : step.blunder ? `: ${doubt}a blunder` : "";
  return `${ply + 1}. ${game.players[step.seat]} ${step.given ? "is given" : "plays"} pit ${step.pit + 1}${remark}`;
}

/**
 * @param {Step | undefined} step The one that comes next on the board; none while stones fly, or at the end.
 */
function markBoard(step) {
  const [played, best] = step ? [step.pit, step.bestPit].map((pit) => placeOf(step.seat, pit)) : [];
  const hasBetter = step !== undefined && step.value < step.bestValue;
  board.annotate((place) => {
    const [seat, pit] = [Number(place > rules.pits), place % (rules.pits + 1)];
    const margin = place === played ? step?.value : hasBetter && place === best ? step.bestValue : undefined;
    return {
      label: `${game.players[seat]}, ${pit === rules.pits ? "store" : `pit ${pit + 1}`}: ${story.boards[shown][place]}`,
      playable: place === played,
      hint: step && margin !== undefined ? marginText(step, margin) : "",
      best: hasBetter && place === best && step.exact,
    };
  });
  board.places.forEach(({ hole }, place) => {
    hole.classList.toggle("coming", place === played);
    hole.classList.toggle("better", hasBetter && place === best && !step.exact);
    hole.classList.toggle("turn", place === played && Boolean(step?.turn));
  });
}

/** @type {(text: string) => (Node | string)[]} A long name is cut to fit, so that the words after it stay in view. */
function withShortNames(text) {
  const name = game.players.filter((name) => name.length > 12 && text.includes(name)).sort((a, b) => b.length - a.length)[0];
  if (!name) return [text];
  return text.split(name).flatMap((part, i) => [...(i > 0 ? [html("span", { class: "player", title: name }, name)] : []), ...withShortNames(part)]);
}

/** @param {number} ply The move that the words are about: the one that is being sown, or else the one that comes next. */
function describe(ply) {
  const step = story.steps.at(ply);
  byId("status").replaceChildren(...withShortNames(step ? headlineOf(step, ply) : game.ending));
  byId("status").classList.toggle("turn", Boolean(step?.turn));
  byId("news").textContent = step ? judgementOf(step) : "";
  for (const seat of [0, 1]) byId(`name-${seat}`).classList.toggle("active", step?.seat === seat);
  [...byId("moves").children].forEach((button, i) => button.setAttribute("aria-current", String(i === ply)));
}

const address = () => `#${data.firstNumber + games.indexOf(game)}.${shown + 1}`;

/** @param {number} ply */
function moveTo(ply) {
  shown = Math.max(0, Math.min(ply, story.steps.length));
  byId("back").setAttribute("aria-disabled", String(shown === 0));
  byId("forward").setAttribute("aria-disabled", String(shown === story.steps.length));
  location.replace(address()); // It outlasts a reload.
}

/** @param {number} ply */
function goTo(ply) {
  moveTo(ply);
  board.show(story.boards[shown]);
  markBoard(story.steps.at(shown));
  describe(shown);
}

async function forward() {
  const step = story.steps.at(shown);
  if (!step) return;
  board.show(story.boards[shown]);
  const { showing } = board;
  describe(shown);
  moveTo(shown + 1);
  markBoard(undefined);
  await board.animate(true, step.seat, step.outcome);
  if (board.showing !== showing) return;
  markBoard(story.steps.at(shown));
  describe(shown);
}

/** On a phone the moves lie below the screen that the board fills. */
function bringBoardIntoView() {
  if (byId("status").getBoundingClientRect().top < 0) scrollTo(0, 0);
}

/** @type {(step: Step, ply: number, greatest: number) => HTMLElement} */
function moveButton(step, ply, greatest) {
  const lead = step.seat === 0 ? step.value : -step.value;
  const bar = html("span", { class: `bar${lead < 0 ? " down" : ""}${step.exact ? "" : " rough"}`, style: `height:${(50 * Math.abs(lead)) / greatest}%` });
  const label = `${headlineOf(step, ply)}. ${judgementOf(step)}`;
  const button = html(
    "button",
    { class: `${step.seat === 0 ? "near" : "far"}${step.turn ? " turn" : ""}${step.given ? " given" : ""}`, "aria-label": label, title: label },
    html("span", { class: "scale" }, bar),
    html("b", {}, String(step.pit + 1)),
    html("span", {}, step.value < step.bestValue ? String(step.value - step.bestValue) : ""),
    html("strong", {}, step.turn ? "??" : step.blunder ? "?" : ""),
  );
  button.addEventListener("click", () => {
    goTo(ply);
    bringBoardIntoView();
  });
  return button;
}

/**
 * @param {number} index
 * @param {number} ply
 */
function openGame(index, ply = 0) {
  choice("game").selectedIndex = Math.max(0, Math.min(index, games.length - 1));
  game = games[choice("game").selectedIndex];
  story = storyOf(rules, game);
  const greatest = Math.max(4, ...story.steps.map(({ value }) => Math.abs(value)));
  for (const seat of [0, 1]) byId(`name-${seat}`).textContent = game.players[seat];
  byId("moves").replaceChildren(...story.steps.map((step, i) => moveButton(step, i, greatest)));
  byId("up").textContent = game.players[0];
  byId("verdict").textContent = `${game.ending} ${game.verdict}`;
  byId("source").textContent = [data.name, game.note, data.game].filter(Boolean).join(" · ");
  byId("turn").setAttribute("aria-disabled", String(game.turn === null));
  goTo(ply);
}

/** @type {Record<string, () => void>} */
const ACTIONS = {
  ArrowLeft: () => goTo(shown - 1),
  ArrowRight: forward,
  Home: () => goTo(0),
  End: () => goTo(Infinity),
  t: () => goTo(game.turn ?? shown),
  n: () => openGame(games.indexOf(game) + 1),
  p: () => openGame(games.indexOf(game) - 1),
};

choice("game").append(
  ...games.map(({ players, result, note }, i) =>
    html("option", {}, `${data.firstNumber + i}. ${note || players.join(" – ")} (${Number(result) > 0 ? "+" : ""}${result})`),
  ),
);
choice("game").addEventListener("change", () => openGame(choice("game").selectedIndex));
for (const [id, key] of Object.entries({ back: "ArrowLeft", turn: "t", forward: "ArrowRight" })) byId(id).addEventListener("click", ACTIONS[key]);
addEventListener("keydown", (event) => {
  const action = ACTIONS[event.key] ?? ACTIONS[event.key.toLowerCase()];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
document.title = data.name ? `Kalaha games: ${data.name}` : "Kalaha game";

function followAddress() {
  const [number, move] = location.hash.slice(1).split(".").map((text) => parseInt(text));
  openGame((number || data.firstNumber) - data.firstNumber, (move || 1) - 1);
}
addEventListener("hashchange", () => location.hash !== address() && followAddress());
followAddress();
