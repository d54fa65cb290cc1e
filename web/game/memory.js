// Keeps the game through a reload. A browser that stores nothing still plays.
import { Match } from "./match.js";

const FORMAT_VERSION = 2;
/** Version 1 had seven levels, and was always of the page's first rules. */
const LEVELS_OF_VERSION_1 = [1, 2, 3, 5, 7, 8, 10];

/** @typedef {{match: Match, level: number, language: string}} Kept The level counts from 1. */

export class Memory {
  /**
   * @param {import("./match.js").Game[]} games Those that the page offers.
   * @param {number} stones The count that it starts with.
   */
  constructor(games, stones) {
    this.games = games;
    const { pits, capture, leftovers, relay } = games[0].rules;
    this.key = `kalaha ${pits} ${stones} ${capture} ${leftovers}${relay === "none" ? "" : ` ${relay}`} ${location.pathname}`;
  }

  /** @param {Kept} kept */
  save({ match, level, language }) {
    const text = JSON.stringify({ version: FORMAT_VERSION, rules: match.rules.name, ...match.setup, moves: match.moves, level, language });
    // A tab keeps a game of its own, and a new tab gets the latest.
    for (const storage of [() => sessionStorage, () => localStorage]) {
      try {
        storage().setItem(this.key, text);
      } catch {
        // Full, or forbidden.
      }
    }
  }

  /** @returns {Kept | null} Null unless it is a game that this page could have played. */
  load() {
    try {
      const { version, rules, stones, starter, people, moves, level, language } = JSON.parse(
        sessionStorage.getItem(this.key) ?? localStorage.getItem(this.key) ?? "",
      );
      const game = version === 1 ? this.games[0] : this.games.find((offered) => offered.rules.name === rules);
      if (![1, FORMAT_VERSION].includes(version) || !game?.knownStones.includes(stones)) return null;
      if (![0, 1].includes(starter) || ![1, 2].includes(people)) return null;
      const match = new Match(game, { stones, starter, people });
      for (const pit of moves) {
        if (!match.isLegal(pit)) return null;
        match.move(pit);
      }
      return { match, level: version === 1 ? LEVELS_OF_VERSION_1[level - 1] : level, language };
    } catch {
      return null;
    }
  }
}
