// The report page: which charts there are, and the tables around them.
import { drawChart, formatNumber } from "./chart.js";
import { html, table } from "../dom.js";
import { differingKeys, groupBySeed, pointsOf, setting } from "./series.js";

/** A metric that ends in a slash stands for all that start with it. */
const TOPICS = [
  { metric: "score/", title: "Strength against baselines", unit: "score", share: true },
  { metric: "blunder_rate/", title: "Blunder rate", unit: "share of solved positions", share: true },
  { metric: "opening/", title: "Preferred opening move", unit: "probability", share: true },
  { metric: "policy_loss", title: "Policy loss", unit: "cross-entropy, nats", share: false },
  { metric: "value_loss", title: "Value loss", unit: "squared error, stones²", share: false },
  { metric: "policy_entropy", title: "Policy entropy", unit: "nats", share: false },
  { metric: "simulations_per_second", title: "Throughput", unit: "simulations a second", share: false },
  { metric: "game_length", title: "Game length", unit: "sowings", share: false },
  { metric: "first_player_score", title: "First-player score", unit: "score in self-play", share: true },
  { metric: "stones_lost/", title: "Stones lost", unit: "stones a move", share: false },
  { metric: "start_value", title: "Value of the start", unit: "predicted margin, stones", share: false },
  { metric: "learning_rate", title: "Learning rate", unit: "rate", share: false },
];

/** @type {import("./series.js").Run[]} */
const RUNS = JSON.parse(document.getElementById("runs")?.textContent ?? "[]");
const GROUPS = groupBySeed(RUNS);
const METRICS = [...new Set(RUNS.flatMap((run) => run.rows.flatMap(Object.keys)))];

/** @type {(metric: string) => string} */
const partOf = (metric) => metric.slice(metric.indexOf("/") + 1).replace(/^pit_/, "pit ");

/**
 * With one group, a topic's metrics share a chart. With several, each metric gets its own, so that
 * a colour always means the same runs.
 * @param {string} axis
 * @returns {import("./chart.js").Chart[]}
 */
function chartsOver(axis) {
  const charts = TOPICS.flatMap((topic) => {
    const family = topic.metric.endsWith("/");
    const metrics = METRICS.filter((name) => (family ? name.startsWith(topic.metric) : name === topic.metric));
    if (family && GROUPS.length === 1) {
      const lines = metrics.map((metric, colour) => ({ name: partOf(metric), colour, points: pointsOf(GROUPS[0], metric, axis) }));
      return [{ ...topic, axis, lines }];
    }
    return metrics.map((metric) => ({
      ...topic,
      axis,
      title: family ? `${topic.title}: ${partOf(metric)}` : topic.title,
      lines: GROUPS.map((group, colour) => ({ name: group.name, colour, points: pointsOf(group, metric, axis) })),
    }));
  });
  return charts
    .map((chart) => ({ ...chart, lines: chart.lines.filter((line) => line.points.length > 0) }))
    .filter((chart) => chart.lines.length > 0);
}

/** @returns {HTMLElement} */
function summaryTable() {
  const shares = METRICS.filter((name) => /^(score|blunder_rate)\//.test(name));
  const headings = shares.map((name) => (name.startsWith("score/") ? "against " : "blunders, ") + partOf(name));
  const rows = RUNS.map((run) => [
    run.name,
    ...["games", "seconds", ...shares].map((metric) => {
      const latest = run.rows.findLast((row) => metric in row);
      return latest ? formatNumber(latest[metric], shares.includes(metric)) : "–";
    }),
  ]);
  return table("summary", ["run", "games", "seconds", ...headings], rows);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string[]} keys
 * @returns {HTMLElement[]}
 */
function settingsSection(id, title, keys) {
  if (keys.length === 0) return [];
  const rows = keys.map((key) => [key, ...RUNS.map((run) => setting(run, key))]);
  return [html("h2", {}, title), table(id, ["key", ...RUNS.map((run) => run.name)], rows)];
}

function showPage() {
  const title = RUNS.length === 1 ? `Kalaha training: ${RUNS[0].name}` : `Kalaha training: ${RUNS.length} runs`;
  const axis = html("select", {}, ...["games", "seconds", "positions", "steps"].map((name) => html("option", {}, name)));
  const charts = html("div", { class: "charts" });
  const banded = GROUPS.some((group) => group.runs.length > 1);
  document.title = title;
  document.querySelector("main")?.replaceChildren(
    html("h1", {}, title),
    summaryTable(),
    ...settingsSection("differences", "Settings that differ", differingKeys(RUNS)),
    html(
      "p",
      {},
      html("label", {}, "Draw against ", axis),
      banded ? " Runs that differ only in seed are drawn as their mean, in a band from lowest to highest." : "",
      METRICS.length === 0 ? " Nothing is logged yet; reload in a moment." : "",
    ),
    charts,
    ...settingsSection("config", "Config", RUNS[0].config.map(([key]) => key)),
  );

  // Charts are drawn at their real size, so that their text stays legible on a phone.
  const chartWidth = () => Math.max(240, Math.round(parseFloat(getComputedStyle(charts).gridTemplateColumns)) - 26);
  let width = 0;
  const draw = () => {
    width = chartWidth();
    charts.replaceChildren(...chartsOver(axis.value).map((chart) => drawChart(chart, width)));
  };
  axis.addEventListener("change", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  addEventListener("resize", () => {
    if (chartWidth() !== width) draw();
  });
  draw();
}

showPage();
