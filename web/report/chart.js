// One line chart: an SVG that stands alone when saved, with values on hover.
import { html, saveButton, svg } from "../dom.js";
import { nearestPoint, toCsv } from "./series.js";

/** @typedef {import("./series.js").Series} Line */
/** @typedef {{title: string, unit: string, share: boolean, axis: string, lines: Line[]}} Chart */
/** @typedef {{ticks: number[], place: (value: number) => number}} Scale */

const PLOT = { left: 58, right: 16, top: 12, bottom: 196 };
const LEGEND_TOP = 252;
const LETTER_WIDTH = 7;

/** @type {(name: string) => string} */
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** @type {(line: Line) => string} */
const colourOf = (line) => themed("--lines").split(/\s+/)[line.colour % 8];

/** @type {(line: Line) => Record<string, string | number>} */
const strokeOf = (line) => ({
  stroke: colourOf(line),
  "stroke-width": 2,
  "stroke-dasharray": ["none", "6 3", "2 3"][Math.floor(line.colour / 8) % 3],
});

/**
 * @param {number} value
 * @param {boolean} share whether to show it as a percentage
 * @returns {string}
 */
export function formatNumber(value, share = false) {
  /** @type {Intl.NumberFormatOptions} */
  const style = share ? { style: "percent", maximumFractionDigits: 1 } : { notation: "compact", maximumSignificantDigits: 4 };
  return value.toLocaleString("en", style);
}

/**
 * A scale with round ticks that covers `values`, and maps them to pixels `from` to `to`.
 * @param {number[]} values
 * @param {number} from
 * @param {number} to
 * @returns {Scale}
 */
function makeScale(values, from, to) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const rough = (most - least || Math.abs(most) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step + 1e-9);
  const count = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => (first + i) * step),
    place: (value) => from + ((to - from) * (value / step - first)) / count,
  };
}

/**
 * @param {Chart} chart
 * @param {Scale} x
 * @param {Scale} y
 * @param {number} width
 * @returns {SVGElement[]}
 */
function drawAxes(chart, x, y, width) {
  const right = width - PLOT.right;
  const centred = { "text-anchor": "middle" };
  return [
    ...y.ticks.flatMap((tick) => [
      svg("path", { d: `M${PLOT.left} ${y.place(tick)}H${right}`, stroke: themed("--grid") }),
      svg("text", { x: PLOT.left - 6, y: y.place(tick) + 4, "text-anchor": "end" }, formatNumber(tick, chart.share)),
    ]),
    ...x.ticks.map((tick) => svg("text", { x: x.place(tick), y: PLOT.bottom + 17, ...centred }, formatNumber(tick))),
    svg("text", { x: (PLOT.left + right) / 2, y: PLOT.bottom + 34, ...centred }, chart.axis),
    svg("text", { transform: `translate(11 ${(PLOT.top + PLOT.bottom) / 2}) rotate(-90)`, ...centred }, chart.unit),
  ];
}

/**
 * @param {Line} line
 * @param {Scale} x
 * @param {Scale} y
 * @returns {SVGElement[]}
 */
function drawLine(line, x, y) {
  /** @type {(key: "y" | "low" | "high") => string[]} */
  const path = (key) => line.points.map((p) => `${x.place(p.x).toFixed(1)},${y.place(p[key]).toFixed(1)}`);
  const last = line.points[line.points.length - 1];
  const band = { class: "band", points: [...path("low"), ...path("high").reverse()].join(" "), opacity: 0.2 };
  return [
    ...(line.points.some((p) => p.low < p.high) ? [svg("polygon", { ...band, fill: colourOf(line) })] : []),
    svg("polyline", { points: path("y").join(" "), fill: "none", "stroke-linejoin": "round", ...strokeOf(line) }),
    svg("circle", { cx: x.place(last.x), cy: y.place(last.y), r: 3, fill: colourOf(line) }),
  ];
}

/**
 * @param {Line[]} lines
 * @param {number} width
 * @returns {{marks: SVGElement[], bottom: number}}
 */
function drawLegend(lines, width) {
  const longest = Math.floor((width - 36) / LETTER_WIDTH);
  let left = 0;
  let top = LEGEND_TOP;
  const marks = lines.flatMap((line) => {
    const name = line.name.length > longest ? `…${line.name.slice(1 - longest)}` : line.name;
    const length = 34 + LETTER_WIDTH * name.length;
    if (left > 0 && left + length > width) [left, top] = [0, top + 18];
    left += length;
    return [
      svg("path", { d: `M${left - length + 2} ${top - 4}h16`, ...strokeOf(line) }),
      svg("text", { x: left - length + 23, y: top, fill: themed("--ink") }, name),
    ];
  });
  return { marks, bottom: top + 6 };
}

/**
 * @param {Chart} chart
 * @param {SVGElement} picture
 * @param {Scale} x
 * @param {number} width
 * @returns {HTMLElement} the tip, hidden until the pointer is over the picture
 */
function addHover(chart, picture, x, width) {
  const tip = html("div", { class: "tip", hidden: "" });
  const rule = svg("path", { stroke: themed("--muted") });
  picture.append(rule);
  /** @type {(event: PointerEvent) => void} */
  const show = (event) => {
    const box = picture.getBoundingClientRect();
    const pixel = ((event.clientX - box.left) * width) / box.width;
    const wanted = ((pixel - PLOT.left) / (width - PLOT.right - PLOT.left)) * x.ticks[x.ticks.length - 1];
    const at = nearestPoint(chart.lines.flatMap((line) => line.points), wanted).x;
    const rows = chart.lines.map((line) => {
      const point = nearestPoint(line.points, at);
      const [y, low, high] = [point.y, point.low, point.high].map((value) => formatNumber(value, chart.share));
      const band = point.low < point.high ? ` (${low} to ${high})` : "";
      const where = Math.abs(x.place(point.x) - x.place(at)) > 6 ? ` at ${formatNumber(point.x)}` : "";
      return html("div", {}, html("span", { style: `color:${colourOf(line)}` }, "● "), `${line.name}: ${y}${band}${where}`);
    });
    tip.replaceChildren(html("b", {}, `${at.toLocaleString("en")} ${chart.axis}`), ...rows);
    tip.setAttribute("style", pixel > width / 2 ? "left:12px" : "right:12px");
    tip.hidden = false;
    rule.setAttribute("d", `M${x.place(at)} ${PLOT.top}V${PLOT.bottom}`);
  };
  picture.addEventListener("pointermove", show);
  picture.addEventListener("pointerdown", show);
  picture.addEventListener("pointerleave", (event) => {
    if (event.pointerType === "touch") return; // A finger lifts at once; its reading stays.
    tip.hidden = true;
    rule.removeAttribute("d");
  });
  return tip;
}

/**
 * @param {Chart} chart with at least one point in each line
 * @param {number} width in pixels
 * @returns {HTMLElement}
 */
export function drawChart(chart, width) {
  const points = chart.lines.flatMap((line) => line.points);
  const x = makeScale([0, ...points.map((p) => p.x)], PLOT.left, width - PLOT.right);
  const y = makeScale(points.flatMap((p) => [p.low, p.high]), PLOT.bottom, PLOT.top);
  const legend = drawLegend(chart.lines, width);
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${legend.bottom}`,
      role: "img",
      "aria-label": `${chart.title}: ${chart.unit} by ${chart.axis}`,
      fill: themed("--muted"),
      "font-family": "system-ui, sans-serif",
      "font-size": 12,
    },
    svg("rect", { y: -28, width, height: legend.bottom + 28, fill: themed("--card") }),
    // Above the view on the page, which has a caption; a saved file is taller and shows it.
    svg("text", { x: 4, y: -10, fill: themed("--ink"), "font-size": 14, "font-weight": 600 }, chart.title),
    ...drawAxes(chart, x, y, width),
    ...chart.lines.flatMap((line) => drawLine(line, x, y)),
    ...legend.marks,
  );
  const standalone = /** @type {SVGElement} */ (picture.cloneNode(true));
  standalone.setAttribute("viewBox", `0 -28 ${width} ${legend.bottom + 28}`);
  const caption = html(
    "figcaption",
    {},
    html("h3", {}, chart.title),
    saveButton(chart.title, "svg", () => new XMLSerializer().serializeToString(standalone)),
    saveButton(chart.title, "csv", () => toCsv(chart.lines, chart.axis)),
  );
  return html("figure", {}, caption, picture, addHover(chart, picture, x, width));
}
