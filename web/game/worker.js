// The thread that thinks, so that the page never freezes. thinker.js is its other end.
import { chooseMove } from "./levels.js";
import { Network } from "./network.js";
import { Search } from "./search.js";

const HINT_MILLISECONDS = 600;

/** @type {Search | undefined} */
let engine;

// The first message brings the game and the model. Each later one gets one answer.
addEventListener("message", ({ data }) => {
  if (!engine) engine = new Search(data.rules, new Network(data.model, data.rules.pits));
  else if (data.hint) postMessage(engine.think(data.position, HINT_MILLISECONDS, true));
  else postMessage({ move: chooseMove(engine, data.position, data.level, Math.random), values: [] });
});
