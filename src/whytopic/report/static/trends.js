// Topics over time: for each, its share as a line with its interval, all on one scale.

import { card, count, fill, html, inWords, named, pagedList, percent, svg } from "./dom.js";
import { findingsList, topicsToChart } from "./findings.js";

const PANELS = 9;
const PANELS_PRINTED = 60;
const AXIS_CHARACTERS = 40;
const MOST_DOTS = 40;

/** A round number that the highest value fits under. */
function roundAbove(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= highest * 0.999999);
}

/** As many of the periods' names as fit the narrowest panel. */
function timeAxis(names) {
  const longest = Math.max(...names.map((name) => name.length)) + 2;
  const step = Math.ceil(names.length / Math.max(2, Math.floor(AXIS_CHARACTERS / longest)));
  const room = Math.min(step / names.length, 0.5);
  const tick = (name, at) =>
    html("span", { "--at": (at + 0.5) / names.length, "--room": room }, name);
  const fits = (at) => step === 1 || at + step / 3 < names.length;
  const ticks = names.map((name, at) => at % step === 0 && fits(at) && tick(name, at));
  return html("div", { class: "axis quiet" }, ticks);
}

/** The runs of consecutive periods among some. */
function runsOf(periods) {
  const runs = [];
  for (const at of periods) runs.at(-1)?.at(-1) === at - 1 ? runs.at(-1).push(at) : runs.push([at]);
  return runs;
}

function shapesOf({ shares, low, high }, { partial, hasBands }, top) {
  const known = [...shares.keys()].filter((at) => shares[at] != null);
  const point = (values, shift) => (at) => `${at + 0.5 + shift} ${1 - Math.min(values[at] / top, 1)}`;
  const line = (run) => `M${run.map(point(shares, 0)).join("L")}h0`;
  const band = (run) => {
    const shifts = run.length > 1 ? [0] : [-0.15, 0.15];
    const edge = (values) => shifts.flatMap((shift) => run.map(point(values, shift)));
    return `M${[...edge(high), ...edge(low).reverse()].join("L")}Z`;
  };
  const runs = runsOf(known);
  const dots = known.length > MOST_DOTS ? runs.filter((run) => run.length < 2) : known.map((at) => [at]);
  const paths = {
    band: hasBands ? runs.map(band) : [],
    partial: runs.map(line),
    line: runsOf(known.filter((at) => !partial.includes(at))).map(line),
    dots: dots.map(line),
  };
  return Object.entries(paths).map(([name, parts]) => svg("path", { class: name, d: parts.join("") }));
}

/** One topic's panel. A pointer, a finger or the arrow keys pick the period to read off. */
function lineOf(chart, topic, top, unit) {
  const { names, totals, partial } = chart;
  const series = chart.series[topic.id];
  const { shares, low, high } = series;
  const cursor = svg("rect", { class: "cursor", y: 0, width: 0, height: 1 });
  const reading = html("output", { class: "small", role: "note", "aria-live": "polite" });
  let read = -1;
  function readOff(at) {
    read = Math.max(0, Math.min(names.length - 1, at));
    const period = names[read] + (partial.includes(read) ? " (partial)" : "");
    const share = shares[read] != null && `${inWords(shares[read], low[read], high[read])}, `;
    fill(reading, `${period}: `, share, `${unit}: ${count(totals[read])}`);
    cursor.setAttribute("x", read);
    cursor.setAttribute("width", 1);
  }
  function point({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    readOff(Math.floor(((clientX - left) / width) * names.length));
  }
  const steps = { ArrowLeft: -1, ArrowRight: 1 };
  const plot = svg(
    "svg",
    {
      viewBox: `0 0 ${names.length} 1`,
      preserveAspectRatio: "none",
      role: "img",
      tabindex: 0,
      "aria-label": `${topic.name}: highest in ${names[shares.indexOf(Math.max(...shares))]}`,
      onpointerdown: (event) => (point(event), plot.focus({ preventScroll: true })),
      onpointermove: point,
      onkeydown: ({ key }) => key in steps && readOff(read + steps[key]),
    },
    cursor,
    shapesOf(series, chart, top),
  );
  const ends = [top, 0].map((share) => html("span", {}, percent(share)));
  const scale = html("div", { class: "scale quiet number" }, ends);
  return html("li", { "--tone": topic.colour }, named(topic), scale, plot, timeAxis(names), reading);
}

export function timeView(scope) {
  const { time: chart, unit } = scope.contents;
  const [findings, body] = [html("div"), html("div", { class: "stack tight" })];
  const none = (names) => `No change in ${names} is larger than chance (${chart.compared}).`;
  let drawn;

  scope.follow(() => {
    if (drawn === (drawn = `${scope.chosen}`)) return;
    const topics = topicsToChart(scope, chart);
    const highest = (key) =>
      Math.max(0.01, ...topics.map(({ id }) => Math.max(...chart.series[id][key])));
    // A thin period's band may run off the top.
    const top = roundAbove(Math.min(highest("high"), (chart.hasBands ? 1.5 : 1) * highest("shares")));
    const panel = (topic) => lineOf(chart, topic, top, unit);
    fill(body, pagedList({ class: "panels periods" }, topics, PANELS, panel, PANELS_PRINTED));
    fill(findings, findingsList(scope, chart, none));
  });
  const remark = [`${chart.measure}, by “${chart.column}”.`, ...chart.notes];
  const view = card("Over time", remark.join(" "), findings, body);
  view.classList.add("wide");
  return view;
}
