// A line chart as an SVG, for the page or for a paper.
import { svg } from "../dom.js";
import { distinct } from "./runs.js";

/** @typedef {import("./series.js").Series} Line */
/** @typedef {import("./series.js").Point} Point */
/**
 * `doubt` is about this chart. `warnings` are about its runs: the page has those at its top, and a saved file needs them too.
 * @typedef {import("./topics.js").Topic & {axis: string, lines: Line[], runs: string, game: string, doubt: string, warnings: string}} Chart
 */
/** @typedef {{ticks: number[], place: (value: number) => number}} Scale */
/** @typedef {{card: string, ink: string, muted: string, grid: string, lines: string[]}} Palette */

export const PLOT = { left: 58, right: 16, top: 12, bottom: 196 };
const LEGEND_TOP = 252;
const LINE_HEIGHT = 16;
/** At 12 pixels, and generous, since a saved file meets other fonts. */
const LETTER_WIDTH = 7;

/** @type {Record<"light" | "dark", Palette>} */
export const PALETTES = {
  light: {
    card: "#ffffff", ink: "#1d1f23", muted: "#5b616b", grid: "#e4e3de",
    lines: ["#1f68c1", "#d1580f", "#14845a", "#a445b8", "#b8860b", "#0e8c9e", "#c93662", "#666d78"],
  },
  dark: {
    card: "#1d2025", ink: "#e9eaec", muted: "#a3a9b3", grid: "#33373e",
    lines: ["#6aaefc", "#ff9a57", "#4fce9b", "#d590e6", "#e8c14d", "#4fcbdc", "#f9799f", "#aab1bc"],
  },
};

/** @type {(line: Line, palette: Palette) => string} */
export const colourOf = (line, palette) => palette.lines[line.colour % 8];

/** @type {(line: Line, palette: Palette) => Record<string, string | number>} */
const strokeOf = (line, palette) => ({
  stroke: colourOf(line, palette),
  "stroke-width": 2,
  "stroke-dasharray": ["none", "6 3", "2 3"][Math.floor(line.colour / 8) % 3],
});

/**
 * @param {number} value
 * @param {boolean} share whether to show it as a percentage
 * @returns {string}
 */
export function formatNumber(value, share = false) {
  if (share) return value.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
  return value.toLocaleString("en", { notation: Math.abs(value) < 1e15 ? "compact" : "scientific", maximumSignificantDigits: 4 });
}

/** @type {(count: number) => string} */
export const seedsText = (count) => `${count} seed${count === 1 ? "" : "s"}`;

/**
 * A scale with round ticks that covers `values`, and maps them to pixels `from` to `to`.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @param {number} ceiling That no value can pass.
 * @returns {Scale}
 */
function makeScale(values, from, to, ceiling = Infinity) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const rough = (most - least || Math.abs(most) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(Math.min(least, ceiling - step) / step + 1e-9);
  const count = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => (first + i) * step),
    place: (value) => from + ((to - from) * (value / step - first)) / count,
  };
}

/**
 * Lines of at most `letters`, broken at spaces where there are any.
 * @type {(text: string, letters: number) => string[]}
 */
const wrapped = (text, letters) => text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, "gu")) ?? [];

/**
 * @param {Chart} chart
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} width
 * @param {Palette} palette
 * @returns {SVGElement[]}
 */
function drawAxes(chart, x, y, width, palette) {
  const right = width - PLOT.right;
  const centred = { "text-anchor": "middle" };
  return [
    ...y.ticks.flatMap((tick) => [
      svg("path", { d: `M${PLOT.left} ${y.place(tick)}H${right}`, stroke: palette.grid }),
      svg("text", { x: PLOT.left - 6, y: y.place(tick) + 4, "text-anchor": "end" }, formatNumber(tick, chart.share)),
    ]),
    ...x.ticks.map((tick) => svg("text", { x: x.place(tick), y: PLOT.bottom + 17, ...centred }, formatNumber(tick))),
    svg("text", { x: (PLOT.left + right) / 2, y: PLOT.bottom + 34, ...centred }, chart.axis),
    svg("text", { transform: `translate(11 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)`, ...centred }, chart.unit),
  ];
}

/** @type {(line: Line) => Point[]} The last point of each part after which fewer seeds go on. */
const dropsOf = (line) => line.points.filter((point, i) => line.points[i + 1]?.seeds < point.seeds);

/**
 * @param {Line} line
 * @param {Scale} x
 * @param {Scale} y
 * @param {Palette} palette
 * @returns {SVGElement[]}
 */
function drawLine(line, x, y, palette) {
  /** @type {(key: "y" | "low" | "high") => string[]} */
  const path = (key) => line.points.map((p) => `${x.place(p.x).toFixed(1)},${y.place(p[key]).toFixed(1)}`);
  const last = line.points[line.points.length - 1];
  const colour = colourOf(line, palette);
  const band = { class: "band", points: [...path("low"), ...path("high").reverse()].join(" "), fill: colour, opacity: 0.15 };
  const bar = { stroke: colour, "stroke-width": line.points.length === 1 ? 6 : 0 };
  return [
    ...(line.points.some((p) => p.low < p.high) ? [svg("polygon", { ...band, ...bar })] : []),
    svg("polyline", { points: path("y").join(" "), fill: "none", "stroke-linejoin": "round", ...strokeOf(line, palette) }),
    ...dropsOf(line).map((p) => svg("circle", { cx: x.place(p.x), cy: y.place(p.y), r: 3.5, fill: palette.card, stroke: colour, "stroke-width": 2 })),
    svg("circle", { cx: x.place(last.x), cy: y.place(last.y), r: 3, fill: colour }),
  ];
}

/** @type {(line: Line) => string} How many seeds stand behind each part of it; empty if all do. */
function partsOf(line) {
  const last = line.points[line.points.length - 1];
  if (last.seeds === line.seeds) return "";
  const parts = dropsOf(line).map((point) => `${seedsText(point.seeds)} to ${formatNumber(point.x)}`);
  if (parts.length > 2) return `${parts[0]}, and fewer after each ring, down to ${last.seeds}`;
  return [...parts, `${seedsText(last.seeds)}${parts.length > 0 ? " after that" : ""}`].join(", ");
}

/** @type {(lines: Line[]) => string} The same, if it holds for all lines, and so need be said only once. */
const sharedPartsOf = (lines) => (new Set(lines.map(partsOf)).size === 1 ? partsOf(lines[0]) : "");

/**
 * @param {Line[]} lines
 * @param {number} width
 * @param {Palette} palette
 * @returns {{marks: SVGElement[], bottom: number}}
 */
function drawLegend(lines, width, palette) {
  let [left, top] = [0, LEGEND_TOP];
  const shared = sharedPartsOf(lines);
  const marks = lines.flatMap((line) => {
    const rows = wrapped([line.name, shared ? "" : partsOf(line)].filter(Boolean).join(": "), Math.floor((width - 26) / LETTER_WIDTH));
    const length = rows.length === 1 ? 34 + LETTER_WIDTH * rows[0].length : width;
    if (left > 0 && left + length > width) [left, top] = [0, top + LINE_HEIGHT];
    const spans = rows.map((row, i) => svg("tspan", { x: left + 23, y: top + i * LINE_HEIGHT }, i + 1 < rows.length ? `${row} ` : row));
    const mark = svg("path", { d: `M${left + 2} ${top - 4}h16`, ...strokeOf(line, palette) });
    [left, top] = [left + length, top + (rows.length - 1) * LINE_HEIGHT];
    return [mark, svg("text", { class: "legend", fill: palette.ink }, ...spans)];
  });
  return { marks, bottom: top + 6 };
}

/**
 * What the bands are, and how much stands behind a rate.
 * @param {Chart} chart
 * @returns {string}
 */
export function evidenceOf({ lines, counted }) {
  const banded = lines.filter((line) => line.points.some((point) => point.low < point.high));
  const counts = distinct(lines.flatMap((line) => line.points.map((point) => point.count))).sort((a, b) => a - b).map((count) => count.toLocaleString("en"));
  const range = counts.length > 3 ? `${counts[0]} to ${counts.at(-1)}` : counts.join(" or ");
  return [
    lines.some((line) => line.seeds > 1) && "A line of several seeds is their mean, in a band from the lowest to the highest.",
    lines.some((line) => line.isStretched) && "Seeds that ended at different places are stretched to their mean end.",
    sharedPartsOf(lines) && `It has ${sharedPartsOf(lines)}.`,
    banded.some((line) => line.seeds === 1) && "The band around a single run is its 95% interval.",
    counted && `A run has ${range} ${counted} behind each point.`,
  ].filter(Boolean).join(" ");
}

/**
 * @param {Chart} chart with at least one point in each line
 * @param {number} width in pixels
 * @param {Palette} palette
 * @param {boolean} alone Whether it needs its title and its notes, which the page has around it.
 * @returns {{picture: SVGElement, x: Scale, y: Scale}}
 */
export function drawPicture(chart, width, palette, alone) {
  const points = chart.lines.flatMap((line) => line.points);
  const x = makeScale([0, ...points.map((p) => p.x)], PLOT.left, width - PLOT.right);
  const y = makeScale(points.flatMap((p) => [p.low, p.high]), PLOT.bottom, PLOT.top, chart.share ? 1 : Infinity);
  const legend = drawLegend(chart.lines, width, palette);
  const title = alone ? wrapped(chart.title, Math.floor((width - 8) / (1.4 * LETTER_WIDTH))) : [];
  const paragraphs = [`From ${chart.runs} (${chart.game}).`, `${chart.meaning} ${evidenceOf(chart)}`, ...[chart.doubt, chart.warnings].map((text) => text && `Warning. ${text}`)];
  const notes = alone ? paragraphs.flatMap((text) => wrapped(text, Math.floor((width - 8) / LETTER_WIDTH))) : [];
  const top = alone ? -8 - 18 * title.length : 0;
  const height = legend.bottom - top + (alone ? 6 + LINE_HEIGHT * notes.length : 0);
  const picture = svg(
    "svg",
    {
      viewBox: `0 ${top} ${width} ${height}`,
      ...(alone ? { width, height } : {}),
      role: "img",
      "aria-label": `${chart.title}: ${chart.unit} by ${chart.axis}`,
      fill: palette.muted,
      "font-family": "system-ui, sans-serif",
      "font-size": 12,
    },
    svg("rect", { y: top, width, height, fill: palette.card }),
    ...title.map((row, i) => svg("text", { x: 4, y: top + 18 * (i + 1), fill: palette.ink, "font-size": 14, "font-weight": 600 }, row)),
    ...drawAxes(chart, x, y, width, palette),
    ...chart.lines.flatMap((line) => drawLine(line, x, y, palette)),
    ...legend.marks,
    ...notes.map((row, i) => svg("text", { x: 4, y: legend.bottom + LINE_HEIGHT * (i + 1) }, row)),
  );
  return { picture, x, y };
}
