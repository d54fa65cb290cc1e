// A chart on the page: its picture, its words and its files.
import { html, saveButton } from "../dom.js";
import { PALETTES, drawPicture, evidenceOf } from "./picture.js";
import { toCsv } from "./series.js";
import { addTip } from "./tip.js";

/** @typedef {import("./picture.js").Chart} Chart */

/** A saved chart is light, and this wide, whatever the screen. */
const PAPER_WIDTH = 560;

/**
 * @param {Chart} chart with at least one point in each line
 * @param {number} width in pixels
 * @returns {HTMLElement}
 */
export function drawChart(chart, width) {
  const palette = matchMedia("(prefers-color-scheme: dark)").matches ? PALETTES.dark : PALETTES.light;
  const drawn = drawPicture(chart, width, palette, false);
  const caption = html(
    "figcaption",
    {},
    html("h3", {}, chart.title),
    saveButton(chart.title, "svg", () => new XMLSerializer().serializeToString(drawPicture(chart, PAPER_WIDTH, PALETTES.light, true).picture)),
    saveButton(chart.title, "csv", () => toCsv(chart)),
  );
  const notes = [html("p", {}, `${chart.meaning} ${evidenceOf(chart)}`), ...(chart.doubt ? [html("p", { class: "warning" }, chart.doubt)] : [])];
  return html("figure", {}, caption, drawn.picture, ...notes, addTip(chart, drawn, width, palette));
}
