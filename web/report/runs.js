// The runs and their settings.

/**
 * @typedef {object} Run
 * @property {string} name
 * @property {[string, string][]} config
 * @property {Record<string, number>[]} rows
 * @property {{positions: number, checksum: number}} suite
 * @property {string[]} warnings
 */
/** @typedef {{name: string, runs: Run[], stonesLost: number | null}} Group */

/** More runs than this get no column, row or warning each where the reader first looks. */
export const FEW = 6;

/** @type {(run: Run, key: string) => string} */
export const setting = (run, key) => run.config.find(([name]) => name === key)?.[1] ?? "";

/** @type {(runs: Run[]) => string[]} */
export const differingKeys = (runs) =>
  (runs[0]?.config ?? []).filter(([key, value]) => runs.some((run) => setting(run, key) !== value)).map(([key]) => key);

/** @type {(items: string[], separator: string) => string} */
export const shortList = (items, separator) =>
  (items.length > FEW ? [...items.slice(0, FEW - 1), `and ${items.length - FEW + 1} more`] : items).join(separator);
