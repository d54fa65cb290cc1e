// From runs to the numbers that are drawn: means and bands, and CSV.
import { setting } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */
/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} low With `high`: the range of several seeds, or one run's 95% interval.
 * @property {number} high
 * @property {number} seeds How many runs stand behind it.
 * @property {number} count The games or positions behind a rate, in all of those; otherwise 0.
 */
/** @typedef {{name: string, metric: string, colour: number, seeds: number, points: Point[]}} Series */

/**
 * Where an older run did not log a count, its config or its suite has it.
 * @param {Run} run
 * @param {number} index Of a row.
 * @param {string} metric
 * @returns {number}
 */
export function countBehind(run, index, metric) {
  const row = run.rows[index];
  if (metric.startsWith("score/")) return row[metric.replace("score", "match_games")] ?? Number(setting(run, "evaluation.games"));
  if (/^(blunder_rate|stones_lost)\//.test(metric)) return row.suite_positions ?? run.suite.positions;
  return metric === "first_player_score" ? (row.games_in_line ?? row.games - (run.rows[index - 1]?.games ?? 0)) : 0;
}

/**
 * @param {Run} run
 * @param {string} metric
 * @param {string} axis
 * @returns {Point[]}
 */
export function curveOf(run, metric, axis) {
  return run.rows.flatMap((row, index) => {
    if (!(metric in row && axis in row)) return [];
    const [low, high] = ["_low/", "_high/"].map((end) => row[metric.replace("/", end)] ?? row[metric]);
    return [{ x: row[axis], y: row[metric], low, high, seeds: 1, count: countBehind(run, index, metric) }];
  });
}

/**
 * @param {Point[]} points
 * @param {number} x
 * @returns {Point}
 */
export function nearestPoint(points, x) {
  return points.reduce((best, point) => (Math.abs(point.x - x) < Math.abs(best.x - x) ? point : best));
}

/**
 * @param {Point[]} points in order of x
 * @param {number} x
 * @returns {Point} Outside the points, the nearest.
 */
function interpolate(points, x) {
  const index = points.findIndex((point) => point.x >= x);
  if (index <= 0 || points[index].x === x) return points[index < 0 ? points.length - 1 : index];
  const [before, after] = [points[index - 1], points[index]];
  return { ...after, y: before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x) };
}

/**
 * The mean of a group's runs, from the lowest to the highest of them. Each counts for as long as it
 * lasts, so the curve is as long as the longest.
 * @param {import("./runs.js").Group} group
 * @param {string} metric
 * @param {string} axis
 * @returns {Point[]}
 */
export function pointsOf(group, metric, axis) {
  const curves = group.runs.map((run) => curveOf(run, metric, axis)).filter((curve) => curve.length > 0);
  if (group.runs.length === 1 || curves.length === 0) return curves[0] ?? [];
  /** @type {(curve: Point[]) => number} */
  const endOf = (curve) => curve[curve.length - 1].x;
  const longest = curves.reduce((best, curve) => (endOf(curve) > endOf(best) ? curve : best));
  // Runs with the same limit log at slightly different places. That is no difference in length.
  const slack = endOf(longest) / 100;
  const ends = curves.map(endOf).filter((end) => end < endOf(longest) - slack);
  return [...new Set([...longest.map((point) => point.x), ...ends])]
    .sort((a, b) => a - b)
    .map((x) => {
      const parts = curves
        .filter((curve) => x >= curve[0].x - Math.max(slack, curve[0].x / 4) && (x <= endOf(curve) || !ends.includes(endOf(curve))))
        .map((curve) => interpolate(curve, x));
      const values = parts.map((part) => part.y);
      const y = values.reduce((sum, value) => sum + value) / values.length;
      const count = parts.reduce((sum, part) => sum + part.count, 0);
      return { x, y, low: Math.min(...values), high: Math.max(...values), seeds: parts.length, count };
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
  const rows = lines.flatMap((line) =>
    line.points.map((p) => {
      const band = p.low === p.high ? "" : line.seeds > 1 ? "range of seeds" : "95% interval";
      return [cell(line.name), p.x, p.y, p.low, p.high, cell(line.metric), band, p.seeds, p.count || ""].join();
    }),
  );
  return [`series,${axis},value,low,high,metric,band,seeds,count`, ...rows, ""].join("\n");
}
