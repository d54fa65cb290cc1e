// The report page: its charts, and the tables and warnings around them.
import { drawChart } from "./chart.js";
import { html } from "../dom.js";
import { doubtsAbout, forfeitDoubt, suiteDoubt } from "./doubts.js";
import { PALETTES } from "./picture.js";
import { pointsOf } from "./series.js";
import { configSection, partOf, resultsSection, runsSection } from "./tables.js";
import { TOPICS } from "./topics.js";

const AXES = ["games", "seconds", "simulations", "positions", "steps"];

/**
 * @type {{runs: import("./runs.js").Run[], groups: {name: string, runs: number[], stonesLost: number | null}[],
 *   results: {cells: string[][], notes: string[]}}}
 */
const DATA = JSON.parse(document.getElementById("runs")?.textContent ?? "");
const RUNS = DATA.runs;
const GROUPS = DATA.groups.map(({ name, runs, stonesLost }) => ({
  name: runs.length > 1 ? `${name} (${runs.length} seeds)` : name,
  runs: runs.map((index) => RUNS[index]),
  stonesLost,
}));
const METRICS = [...new Set(RUNS.flatMap((run) => run.rows.flatMap(Object.keys)))];

/** As many as there are colours: the first, which the others are compared with, and the best of those. */
function firstDrawn() {
  const others = GROUPS.slice(1).sort((a, b) => (a.stonesLost ?? Number.MAX_VALUE) - (b.stonesLost ?? Number.MAX_VALUE));
  return [GROUPS[0], ...others.slice(0, PALETTES.light.lines.length - 1)];
}

/**
 * With one group, a topic's metrics share a chart. With several, each metric gets its own, so that
 * a colour always means the same runs.
 * @param {string} axis
 * @param {import("./runs.js").Group[]} drawn
 * @returns {import("./picture.js").Chart[]}
 */
function chartsOver(axis, drawn) {
  const runs = drawn.flatMap((group) => group.runs);
  const hasColoursForAll = GROUPS.length <= PALETTES.light.lines.length;
  const charts = TOPICS.flatMap((topic) => {
    const family = topic.metric.endsWith("/");
    const metrics = METRICS.filter((name) => (family ? name.startsWith(topic.metric) : name === topic.metric));
    if (topic.counted === "positions") metrics.reverse(); // With search first, as in the results.
    const doubt = topic.counted === "positions" ? suiteDoubt(runs) : topic.metric === "score/" ? forfeitDoubt(runs) : "";
    /** @type {(group: import("./runs.js").Group, metric: string, name: string, colour: number) => import("./series.js").Series} */
    const lineOf = (group, metric, name, colour) => ({ name, metric, colour, seeds: group.runs.length, points: pointsOf(group, metric, axis) });
    if (family && GROUPS.length === 1) {
      return [{ ...topic, axis, doubt, lines: metrics.map((metric, colour) => lineOf(GROUPS[0], metric, partOf(metric), colour)) }];
    }
    return metrics.map((metric) => ({
      ...topic,
      axis,
      doubt,
      title: family ? `${topic.title}: ${partOf(metric)}` : topic.title,
      lines: drawn.map((group, place) => lineOf(group, metric, group.name, hasColoursForAll ? GROUPS.indexOf(group) : place)),
    }));
  });
  return charts
    .map((chart) => ({ ...chart, lines: chart.lines.filter((line) => line.points.length > 0) }))
    .filter((chart) => chart.lines.length > 0);
}

function showPage() {
  const title = RUNS.length === 1 ? `Kalaha training: ${RUNS[0].name}` : `Kalaha training: ${RUNS.length} runs`;
  const axis = html("select", {}, ...AXES.map((name) => html("option", {}, name)));
  axis.value = AXES.find((name) => location.hash === `#${name}`) ?? AXES[0]; // The address outlasts a reload.
  const charts = html("div", { class: "charts" });
  const ticked = firstDrawn();
  const boxes = GROUPS.map((group) => html("input", { type: "checkbox", autocomplete: "off", ...(ticked.includes(group) && { checked: "" }) }));
  document.title = title;
  document.querySelector("main")?.replaceChildren(
    html("h1", {}, title),
    ...doubtsAbout(RUNS, GROUPS).map((doubt) => html("p", { class: "warning" }, html("b", {}, "Warning. "), doubt)),
    ...(RUNS.length > 1 ? resultsSection(DATA.results, boxes) : []),
    ...runsSection(RUNS, METRICS),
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
    charts.replaceChildren(...chartsOver(axis.value, GROUPS.filter((_, i) => boxes[i].checked)).map((chart) => drawChart(chart, width)));
  };
  axis.addEventListener("change", () => {
    location.replace(`#${axis.value}`);
    draw();
  });
  for (const box of boxes) box.addEventListener("change", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  addEventListener("resize", () => {
    if (chartWidth() !== width) draw();
  });
  draw();
}

showPage();
