// The thread that thinks, so that the page never freezes. thinker.js is its other end.
import { LONGEST_THOUGHT, chooseMove } from "./levels.js";
import { Network } from "./network.js";
import { Search } from "./search.js";

/** @type {Search | undefined} */
let engine;

// The first message brings the game and the model. Each later one gets one answer.
addEventListener("message", ({ data }) => {
  if (!engine) engine = new Search(new Network(data.model, data.rules));
  else if (data.hint) postMessage(engine.think(data.position, data.level.simulations, LONGEST_THOUGHT));
  else postMessage({ move: chooseMove(engine, data.position, data.level, Math.random), values: [] });
});
