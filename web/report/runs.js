// The runs and their settings.

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {[string, string][]} config
 * @property {Record<string, number>[]} rows
 * @property {{positions: number, checksum: number}} suite
 * @property {string} game
 * @property {string} endgames What its suite's positions are, if they do not cover the game; otherwise empty.
 * @property {string} opponent The one whose matches count where no suite covers the game.
 * @property {string[]} hardware
 * @property {boolean} hasEnded It reached its limit, and so is in the table's means.
 * @property {string[]} warnings
 */
/**
 * @typedef {object} Group
 * @property {string} name
 * @property {Run[]} runs
 * @property {number | null} merit The more, the better it is in the results table.
 */

/** More runs than this get no column, row or warning each where the reader first looks. */
export const FEW = 6;

/** @type {(run: Run, key: string) => string} */
export const setting = (run, key) => run.config.find(([name]) => name === key)?.[1] ?? "";

/** @type {(runs: Run[]) => string[]} */
export const differingKeys = (runs) =>
  (runs[0]?.config ?? []).filter(([key, value]) => runs.some((run) => setting(run, key) !== value)).map(([key]) => key);

/** @type {<T>(items: T[]) => T[]} */
export const distinct = (items) => [...new Set(items)];

/** @type {(items: string[], separator: string) => string} */
export const shortList = (items, separator) =>
  (items.length > FEW ? [...items.slice(0, FEW - 1), `and ${items.length - FEW + 1} more`] : items).join(separator);
