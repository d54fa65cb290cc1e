// The report page: its charts, and the tables and warnings around them.
import { drawChart } from "./chart.js";
import { html } from "../dom.js";
import { doubtsAbout, endgameDoubt, forfeitDoubt, suiteDoubt, warningsOf } from "./doubts.js";
import { PALETTES } from "./picture.js";
import { distinct, shortList } from "./runs.js";
import { meanCurveOf } from "./series.js";
import { configSection, partOf, resultsSection, runsSection, withBreaks } from "./tables.js";
import { TOPICS } from "./topics.js";

/** @typedef {import("./runs.js").Group} Group */

const AXES = ["games", "seconds", "simulations", "positions", "steps"];

/**
 * @type {{runs: import("./runs.js").Run[], groups: {name: string, runs: number[], merit: number | null}[],
 *   results: {cells: string[][], notes: string[]}, basis: "suite" | "matches"}}
 */
const DATA = JSON.parse(document.getElementById("runs")?.textContent ?? "");
const RUNS = DATA.runs;
const GROUPS = DATA.groups.map(({ name, runs, merit }) => ({
  name: runs.length > 1 ? `${name} (${runs.length} seeds)` : name,
  runs: runs.map((index) => RUNS[index]),
  merit,
}));
const ON_MATCHES = DATA.basis === "matches";

/**
 * The same items, with those that pass `test` first.
 * @type {<T>(items: T[], test: (item: T) => boolean) => T[]}
 */
const ledBy = (items, test) => [...items.filter(test), ...items.filter((item) => !test(item))];

// What the verdict rests on comes first, in every chart and table.
const METRICS = ledBy(distinct(RUNS.flatMap((run) => run.rows.flatMap(Object.keys))), (name) => ON_MATCHES && name.endsWith(`/${RUNS[0].opponent}`));
const ORDERED_TOPICS = ledBy(TOPICS, (topic) => ON_MATCHES && topic.metric === "score/");

/** As many as there are colours: the first, which the others are compared with, and the best of those. */
function firstDrawn() {
  const others = GROUPS.slice(1).sort((a, b) => (b.merit ?? -Number.MAX_VALUE) - (a.merit ?? -Number.MAX_VALUE));
  return [GROUPS[0], ...others.slice(0, PALETTES.light.lines.length - 1)];
}
const FIRST_DRAWN = firstDrawn();
/** A group keeps its colour, whatever else is drawn. */
const BY_COLOUR = ledBy(GROUPS, (group) => FIRST_DRAWN.includes(group));

/**
 * What a topic's charts must say of these runs, on the page and in a saved file.
 * @param {import("./topics.js").Topic} topic
 * @param {import("./runs.js").Run[]} runs
 */
function contextOf(topic, runs) {
  const isOfSuite = topic.counted === "positions";
  const doubts = isOfSuite ? [endgameDoubt(runs), suiteDoubt(runs)] : topic.metric === "score/" ? [forfeitDoubt(runs)] : [];
  return {
    title: isOfSuite && runs.every((run) => run.endgames) ? `Endgame ${topic.title.toLowerCase()}` : topic.title,
    runs: shortList(runs.map((run) => run.name), ", "),
    game: shortList(distinct(runs.map((run) => run.game)), "; "),
    doubt: doubts.filter(Boolean).join(" "),
    warnings: shortList(warningsOf(runs), " "),
  };
}

/**
 * With one group, a topic's metrics share a chart. With several, each metric gets its own, so that
 * a colour always means the same runs.
 * @param {string} axis
 * @param {Group[]} drawn
 * @returns {import("./picture.js").Chart[]}
 */
function chartsOver(axis, drawn) {
  const runs = drawn.flatMap((group) => group.runs);
  const charts = ORDERED_TOPICS.flatMap((topic) => {
    const family = topic.metric.endsWith("/");
    const metrics = METRICS.filter((name) => (family ? name.startsWith(topic.metric) : name === topic.metric));
    if (topic.counted === "positions") metrics.reverse(); // With search first, as in the results.
    const chart = { ...topic, ...contextOf(topic, runs), axis };
    /** @type {(group: Group, metric: string, name: string, colour: number) => import("./series.js").Series} */
    const lineOf = (group, metric, name, colour) => ({ name, metric, colour, seeds: group.runs.length, ...meanCurveOf(group, metric, axis) });
    if (family && GROUPS.length === 1) {
      return [{ ...chart, lines: drawn.flatMap((group) => metrics.map((metric, colour) => lineOf(group, metric, partOf(metric), colour))) }];
    }
    return metrics.map((metric) => ({
      ...chart,
      title: family ? `${chart.title}: ${partOf(metric)}` : chart.title,
      lines: drawn.map((group) => lineOf(group, metric, group.name, BY_COLOUR.indexOf(group))),
    }));
  });
  return charts
    .map((chart) => ({ ...chart, lines: chart.lines.filter((line) => line.points.length > 0) }))
    .filter((chart) => chart.lines.length > 0);
}

function showPage() {
  const title = RUNS.length === 1 ? `Kalaha training: ${RUNS[0].name}` : `Kalaha training: ${RUNS.length} runs`;
  const axis = html("select", {}, ...AXES.map((name) => html("option", {}, name)));
  const charts = html("div", { class: "charts" });
  const boxes = GROUPS.map((group) => html("input", { type: "checkbox", autocomplete: "off", ...(FIRST_DRAWN.includes(group) && { checked: "" }) }));
  document.title = title;
  document.querySelector("main")?.replaceChildren(
    html("h1", {}, title),
    ...doubtsAbout(RUNS, GROUPS).map((doubt) => html("p", { class: "warning" }, html("b", {}, "Warning. "), ...withBreaks(doubt))),
    ...(RUNS.length > 1 ? resultsSection(DATA.results, boxes) : []),
    ...runsSection(RUNS, METRICS, ON_MATCHES),
    html(
      "p",
      {},
      html("label", {}, "Draw against ", axis),
      METRICS.length === 0 ? " Nothing is logged yet; reload in a moment." : " For a chart’s values, point at it, or tab to it and use ← and →.",
    ),
    charts,
    ...configSection(RUNS),
  );

  // Charts are drawn at their real size, so that their text stays legible on a phone.
  const chartWidth = () => Math.max(240, Math.round(parseFloat(getComputedStyle(charts).gridTemplateColumns)) - 26);
  let width = 0;
  const draw = () => {
    width = chartWidth();
    const drawn = GROUPS.filter((_, i) => boxes[i].checked);
    const figures = chartsOver(axis.value, drawn).map((chart) => drawChart(chart, width));
    const reason = drawn.length === 0 ? "No row is ticked. Tick one in the table above to draw it." : "The rows that are ticked have logged nothing yet.";
    charts.replaceChildren(...(figures.length > 0 || METRICS.length === 0 ? figures : [html("p", { role: "status" }, reason)]));
  };
  const axisInAddress = () => AXES.find((name) => location.hash === `#${name}`) ?? AXES[0]; // That outlasts a reload.
  addEventListener("hashchange", () => {
    if (axis.value === axisInAddress()) return;
    axis.value = axisInAddress();
    draw();
  });
  axis.addEventListener("change", () => {
    // In a notebook the page is a frame with no address, and this would load the notebook into it.
    if (location.protocol !== "about:") location.replace(`#${axis.value}`);
    draw();
  });
  for (const box of boxes) box.addEventListener("change", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  addEventListener("resize", () => {
    if (chartWidth() !== width) draw();
  });
  axis.value = axisInAddress();
  draw();
}

showPage();
