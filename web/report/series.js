// From runs to the numbers that are drawn: means and bands, and CSV.
import { distinct, setting } from "./runs.js";

/** @typedef {import("./runs.js").Run} Run */
/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} low With `high`: the range of several seeds, or one run's 95% interval.
 * @property {number} high
 * @property {number} seeds How many runs stand behind it.
 * @property {number} count The games or positions behind a rate, in one run (the least, if they differ); otherwise 0.
 */
/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} metric
 * @property {number} colour
 * @property {number} seeds
 * @property {Point[]} points
 * @property {boolean} isStretched Its seeds ended at different places, and are lined up at the mean of those.
 */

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
  return { ...nearestPoint([before, after], x), y: before.y + ((after.y - before.y) * (x - before.x)) / (after.x - before.x) };
}

/** @type {(curve: Point[]) => number} */
const endOf = (curve) => curve[curve.length - 1].x;
/** @type {(values: number[]) => number} */
const meanOf = (values) => values.reduce((sum, value) => sum + value) / values.length;

/**
 * The mean of a group's runs, from the lowest to the highest of them. Seeds that have ended did so at different
 * times, or after different numbers of games. Each is stretched to the mean of those ends, so that the curve ends
 * at the results table's figures, and not on the slowest seed alone. Any other counts for as long as it lasts.
 * @param {import("./runs.js").Group} group
 * @param {string} metric
 * @param {string} axis
 * @returns {{points: Point[], isStretched: boolean}}
 */
export function meanCurveOf(group, metric, axis) {
  const curvesOf = (/** @type {Run[]} */ runs) => runs.map((run) => curveOf(run, metric, axis)).filter((curve) => curve.length > 0);
  const [ended, open] = [true, false].map((hasEnded) => curvesOf(group.runs.filter((run) => run.hasEnded === hasEnded)));
  if (group.runs.length === 1 || ended.length + open.length === 0) return { points: ended[0] ?? open[0] ?? [], isStretched: false };
  const end = ended.length > 0 ? meanOf(ended.map(endOf)) : Math.max(...open.map(endOf));
  const stretched = ended.map((curve) => curve.map((point) => ({ ...point, x: point.x === endOf(curve) ? end : (point.x * end) / endOf(curve) })));
  // Runs with the same limit log at slightly different places. That is no difference in length.
  const slack = end / 100;
  const whole = ended.length > 0 ? stretched : open.filter((curve) => endOf(curve) >= end - slack);
  const partial = open.filter((curve) => !whole.includes(curve));
  const longest = whole.reduce((best, curve) => (endOf(curve) > endOf(best) ? curve : best));
  const points = distinct([...longest.map((point) => point.x), ...partial.map(endOf).filter((x) => x < end)])
    .sort((a, b) => a - b)
    .map((x) => {
      const parts = [...whole, ...partial.filter((curve) => x <= endOf(curve) && x < end)]
        .filter((curve) => x >= curve[0].x - Math.max(slack, curve[0].x / 4))
        .map((curve) => interpolate(curve, x));
      const values = parts.map((part) => part.y);
      return { x, y: meanOf(values), low: Math.min(...values), high: Math.max(...values), seeds: parts.length, count: Math.min(...parts.map((part) => part.count)) };
    });
  return { points, isStretched: ended.some((curve) => Math.abs(endOf(curve) - end) > slack) };
}

/**
 * Each row also says what the chart does, so that the file can be read without the page.
 * @param {import("./picture.js").Chart} chart
 * @returns {string}
 */
export function toCsv(chart) {
  // The apostrophe keeps a spreadsheet from running a name as a formula.
  /** @type {(text: string) => string} */
  const cell = (text) => `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
  const about = [chart.runs, chart.game, chart.unit, chart.meaning, `${chart.doubt} ${chart.warnings}`.trim()].map(cell);
  const rows = chart.lines.flatMap((line) =>
    line.points.map((p) => {
      const band = p.low === p.high ? "" : line.seeds > 1 ? "range of seeds" : "95% interval";
      return [cell(line.name), p.x, p.y, p.low, p.high, cell(line.metric), band, p.seeds, p.count || "", ...about].join();
    }),
  );
  return [`series,${chart.axis},value,low,high,metric,band,seeds,count,runs,game,unit,meaning,warning`, ...rows, ""].join("\n");
}
