// From runs to the numbers that are drawn: grouping by seed, means and bands, and CSV.

/** @typedef {{name: string, config: [string, string][], rows: Record<string, number>[]}} Run */
/** @typedef {{name: string, runs: Run[]}} Group */
/** @typedef {{x: number, y: number, low: number, high: number}} Point */
/** @typedef {{name: string, colour: number, points: Point[]}} Series */

/**
 * @param {Run} run
 * @param {string} key
 * @returns {string}
 */
export function setting(run, key) {
  return run.config.find(([name]) => name === key)?.[1] ?? "";
}

/**
 * @param {Run[]} runs
 * @returns {string[]}
 */
export function differingKeys(runs) {
  const keys = runs[0].config.map(([key]) => key);
  return keys.filter((key) => runs.some((run) => setting(run, key) !== setting(runs[0], key)));
}

/**
 * Runs that differ only in their seed form one group.
 * @param {Run[]} runs
 * @returns {Group[]}
 */
export function groupBySeed(runs) {
  /** @type {Run[][]} */
  const groups = [];
  for (const run of runs) {
    const group = groups.find((members) => members.every((other) => differingKeys([other, run]).join() === "seed"));
    if (group) group.push(run);
    else groups.push([run]);
  }
  return groups.map((members) => ({
    name: members.length > 1 ? `${members[0].name} (mean of ${members.length} seeds)` : members[0].name,
    runs: members,
  }));
}

/**
 * @param {Point[]} points in order of x
 * @param {number} x
 * @returns {Point}
 */
export function nearestPoint(points, x) {
  return points.reduce((best, point) => (Math.abs(point.x - x) < Math.abs(best.x - x) ? point : best));
}

/**
 * @param {Point[]} points in order of x
 * @param {number} x within their range
 * @returns {number}
 */
function interpolate(points, x) {
  const index = points.findIndex((point) => point.x >= x);
  const after = points[index];
  if (after.x === x) return after.y;
  const before = points[index - 1];
  return before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x);
}

/**
 * The mean of a group's runs, from the lowest to the highest of them, where all have data.
 * @param {Group} group
 * @param {string} metric
 * @param {string} axis
 * @returns {Point[]}
 */
export function pointsOf(group, metric, axis) {
  const curves = group.runs
    .map((run) =>
      run.rows
        .filter((row) => metric in row && axis in row)
        .map((row) => ({ x: row[axis], y: row[metric], low: row[metric], high: row[metric] })),
    )
    .filter((curve) => curve.length > 0);
  if (curves.length < 2) return curves[0] ?? [];
  const end = Math.min(...curves.map((curve) => curve[curve.length - 1].x));
  const start = Math.min(end, Math.max(...curves.map((curve) => curve[0].x)));
  const inner = curves[0].map((point) => point.x).filter((x) => x > start && x < end);
  return [...new Set([start, ...inner, end])].map((x) => {
    const values = curves.map((curve) => interpolate(curve, Math.max(x, curve[0].x)));
    const y = values.reduce((sum, value) => sum + value) / values.length;
    return { x, y, low: Math.min(...values), high: Math.max(...values) };
  });
}

/**
 * @param {Series[]} lines
 * @param {string} axis
 * @returns {string}
 */
export function toCsv(lines, axis) {
  // The apostrophe keeps a spreadsheet from running a name as a formula.
  /** @type {(text: string) => string} */
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const rows = lines.flatMap((line) => line.points.map((p) => [cell(line.name), p.x, p.y, p.low, p.high].join()));
  return [`series,${axis},value,low,high`, ...rows, ""].join("\n");
}
