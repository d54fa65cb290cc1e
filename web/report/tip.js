// The values of a chart at one place, by pointer, finger or key.
import { html, svg } from "../dom.js";
import { PLOT, colourOf, formatNumber, seedsText } from "./picture.js";
import { distinct } from "./runs.js";
import { nearestPoint } from "./series.js";

/** @typedef {import("./picture.js").Chart} Chart */
/** @typedef {import("./picture.js").Scale} Scale */

/** Pixels between the tip and the points. */
const GAP = 12;

/** One chart at a time shows its values. */
let closeTip = () => {};
addEventListener("scroll", () => !document.activeElement?.matches("svg:focus-visible") && closeTip());
addEventListener("pointerdown", () => closeTip(), true);

/**
 * The lines' names, less the keys if all have the same ones: the legend has those.
 * @param {Chart} chart
 * @returns {string[]}
 */
function shortNames({ lines }) {
  const key = /[a-z_.]+=/g;
  const names = lines.map((line) => line.name.replace(/ \(\d+ seeds\)$/, ""));
  return distinct(names.map((name) => String(name.match(key)))).length === 1 ? names.map((name) => name.replace(key, "")) : names;
}

/**
 * A heading, and then one line for each of the chart's.
 * @param {Chart} chart
 * @param {number} at
 * @param {ReturnType<typeof nearestPoint>[]} points Each line's nearest to `at`.
 * @param {Scale} x
 * @param {import("./picture.js").Palette} palette
 * @returns {HTMLElement[]}
 */
function tipLines(chart, at, points, x, palette) {
  const names = shortNames(chart);
  const hasSeeds = chart.lines.some((line) => line.seeds > 1);
  const evidence = points.map(({ seeds, count }) =>
    [hasSeeds && seedsText(seeds), count > 0 && `${count.toLocaleString("en")} ${chart.counted}${seeds > 1 ? " each" : ""}`].filter(Boolean).join(", "),
  );
  const isHere = points.map((point) => Math.abs(x.place(point.x) - x.place(at)) <= 6);
  const heading = [html("b", {}, `${at.toLocaleString("en", { maximumFractionDigits: at < 100 ? 1 : 0 })} ${chart.axis}`)];
  const rows = chart.lines.map((line, i) => {
    const [y, low, high] = [points[i].y, points[i].low, points[i].high].map((value) => formatNumber(value, chart.share));
    // With many lines there is room for the name or for the band, which the picture shows too.
    const band = points[i].low < points[i].high && chart.lines.length <= 3 ? ` (${low} to ${high})` : "";
    return html(
      "div",
      { class: "row" },
      html("span", { style: `color:${colourOf(line, palette)}`, "aria-hidden": "true" }, "●"),
      html("span", { class: "label" }, html("bdi", {}, `${names[i]}: `)),
      html("span", {}, isHere[i] ? `${y}${band}` : `${y} at ${formatNumber(points[i].x)}`),
    );
  });
  const behind = distinct(evidence.filter((text, i) => text && isHere[i]));
  return [...heading, ...rows, ...(behind.length > 0 ? [html("small", {}, behind.slice(0, 3).join("; "))] : [])];
}

/**
 * Beside the points where it fits, and otherwise below or above them, within the screen.
 * @param {HTMLElement} tip
 * @param {{left: number, right: number, top: number, bottom: number}} points The box around them, on the screen.
 */
function placeTip(tip, points) {
  tip.style.left = "0";
  const figure = /** @type {HTMLElement} */ (tip.parentElement).getBoundingClientRect();
  const { width, height } = tip.getBoundingClientRect();
  /** @type {(value: number, least: number, most: number) => number} */
  const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
  const beside = [points.right + GAP, points.left - GAP - width].find((left) => left >= figure.left && left + width <= figure.right);
  const [below, above] = [points.bottom + GAP, points.top - GAP - height];
  const level = clamp((points.top + points.bottom - height) / 2, 0, innerHeight - height);
  const top = beside !== undefined ? level : below + height <= innerHeight || above < 0 ? below : above;
  tip.style.left = `${(beside ?? clamp(points.left - width / 2, figure.left, figure.right - width)) - figure.left}px`;
  tip.style.top = `${top - figure.top}px`;
}

/**
 * @param {Chart} chart
 * @param {{picture: SVGElement, x: Scale, y: Scale}} drawn
 * @param {number} width
 * @param {import("./picture.js").Palette} palette
 * @returns {HTMLElement} the tip, hidden until a place is pointed at
 */
export function addTip(chart, { picture, x, y }, width, palette) {
  const tip = html("div", { class: "tip", role: "status", hidden: "" });
  const rule = svg("path", { stroke: palette.muted });
  const points = chart.lines.flatMap((line) => line.points);
  const places = distinct(points.map((point) => point.x)).sort((a, b) => a - b);
  let shown = places.length - 1;
  const hide = () => {
    tip.hidden = true;
    rule.removeAttribute("d");
  };
  /** @type {(index: number) => void} */
  const show = (index) => {
    closeTip();
    closeTip = hide;
    shown = Math.max(0, Math.min(index, places.length - 1));
    const at = places[shown];
    const listed = chart.lines.map((line) => nearestPoint(line.points, at));
    tip.replaceChildren(...tipLines(chart, at, listed, x, palette));
    tip.hidden = false;
    const box = picture.getBoundingClientRect();
    const scale = box.width / width;
    const across = listed.map((point) => box.left + scale * x.place(point.x));
    const down = listed.map((point) => box.top + scale * y.place(point.y));
    placeTip(tip, { left: Math.min(...across), right: Math.max(...across), top: Math.min(...down), bottom: Math.max(...down) });
    rule.setAttribute("d", `M${x.place(at)} ${PLOT.top}V${PLOT.bottom}`);
  };
  /** @type {(event: PointerEvent) => void} */
  const point = (event) => {
    const box = picture.getBoundingClientRect();
    const pixel = ((event.clientX - box.left) * width) / box.width;
    const wanted = ((pixel - PLOT.left) / (width - PLOT.right - PLOT.left)) * x.ticks[x.ticks.length - 1];
    show(places.indexOf(nearestPoint(points, wanted).x));
  };
  picture.append(rule);
  picture.setAttribute("tabindex", "0");
  picture.addEventListener("pointermove", point);
  picture.addEventListener("pointerdown", point);
  picture.addEventListener("pointercancel", hide); // The finger has begun to scroll.
  picture.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hide()); // A finger lifts at once.
  picture.addEventListener("focus", () => picture.matches(":focus-visible") && show(shown));
  picture.addEventListener("blur", () => closeTip === hide && hide());
  picture.addEventListener("keydown", (event) => {
    const index = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: places.length }[event.key];
    if (event.key === "Escape") hide();
    if (index === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(index);
  });
  return tip;
}
