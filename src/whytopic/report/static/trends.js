// Topics over time: a row of bars for each, all on one scale.

import {
  card,
  count,
  counted,
  fill,
  html,
  inPoints,
  named,
  onWidth,
  pagedList,
  percent,
  svg,
} from "./dom.js";
import { findingsList } from "./findings.js";

const ROWS = 8;
const TICK_WIDTH = 9; // pixels for each character of a period's name

/** A round number that the highest value fits under. */
function roundAbove(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * [1, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= highest * 0.999999);
}

/** As many of the periods' names as there is room for, each at the middle of its bar. */
function timeAxis({ names }) {
  const axis = html("div", { class: "axis quiet" });
  onWidth(axis, (width) => {
    const longest = Math.max(...names.map((name) => name.length));
    const step = Math.ceil(names.length / Math.max(1, Math.floor(width / TICK_WIDTH / longest)));
    const tick = (name, at) => html("span", { "--at": (at + 0.5) / names.length }, name);
    const fits = (at) =>
      !at || (1 - (at + 0.5) / names.length) * width > 0.3 * TICK_WIDTH * longest;
    fill(
      axis,
      names.map((name, at) => at % step === 0 && fits(at) && tick(name, at)),
    );
  });
  return axis;
}

/** One topic's bars. A pointer, a finger or the arrow keys pick the period to read off. */
function barsOf(chart, topic, values, top, scale) {
  const { names, totals, partial } = chart;
  const gap = names.length < 10 ? 0.4 : 0.15;
  const bar = (value, at) =>
    svg("rect", {
      class: partial.includes(at) && "partial",
      x: at + gap / 2,
      width: 1 - gap,
      y: 1 - value / top,
      height: value / top,
    });
  const cursor = svg("rect", { class: "cursor", y: 0, width: 0, height: 1 });
  const reading = html("output", { class: "small", role: "note", "aria-live": "polite" });
  let read = -1;
  function readOff(at) {
    read = Math.max(0, Math.min(names.length - 1, at));
    const n = chart.counts[topic.id][read];
    const period = names[read] + (partial.includes(read) ? " (partial)" : "");
    const share = percent(n / (totals[read] || 1));
    fill(reading, `${period}: ${count(n)} of ${counted(totals[read], "text")}, ${share}`);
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
      "aria-label": `${topic.name}: highest in ${names[values.indexOf(Math.max(...values))]}`,
      onpointerdown: (event) => (point(event), plot.focus({ preventScroll: true })),
      onpointermove: point,
      onkeydown: ({ key }) => key in steps && readOff(read + steps[key]),
    },
    cursor,
    values.map(bar),
  );
  return html(
    "li",
    { "--tone": topic.colour },
    named(topic),
    html(
      "div",
      { class: "scale quiet number" },
      [top, 0].map((n) => html("span", {}, scale(n))),
    ),
    plot,
    reading,
  );
}

function remarkOn({ names, every, column, partial, undated }) {
  const periods = partial.map((at) => names[at]).join(" and ");
  return [
    `By ${every} of “${column}”. Point at a bar, or touch it, for its figures.`,
    periods && `The dates cover only part of the ${every} for ${periods} (pale bars).`,
    undated && `${counted(undated, "text")} with no date ${undated === 1 ? "is" : "are"} left out.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function timeView(scope) {
  const chart = scope.contents.time;
  const asShares = html("input", { type: "checkbox", onchange: draw });
  const body = html("div", { class: "timeline" });
  const findings = html("div");
  const axis = timeAxis(chart);
  const say = (change) =>
    `is ${change.low > 0 ? "rising" : "falling"}: ${percent(change.before)} of texts before ` +
    `${chart.since}, and ${percent(change.after)} since (by ${inPoints(change)}).`;
  let drawn;

  function draw() {
    const inShares = asShares.checked;
    if (drawn === (drawn = `${inShares} ${scope.chosen}`)) return;
    const topics = scope.contents.topics.filter(
      ({ id }) => id in chart.counts && scope.hasTopic(id),
    );
    const valuesOf = ({ id }) =>
      chart.counts[id].map((n, at) => (inShares ? n / (chart.totals[at] || 1) : n));
    const highest = Math.max(0.01, ...topics.map((topic) => Math.max(...valuesOf(topic))));
    const row = (topic) =>
      barsOf(chart, topic, valuesOf(topic), roundAbove(highest), inShares ? percent : count);
    const height = `${Math.max(36, Math.min(140, 240 / topics.length))}px`;
    const [list, more] = pagedList({ class: "periods", "--height": height }, topics, ROWS, row);
    const title = html(
      "h3",
      {},
      `${inShares ? "Share of the texts" : "Texts"} in each ${chart.every}`,
    );
    fill(body, title, list, axis, more);
    const none = `No ${scope.contents.noun}${scope.chosen.length ? " chosen" : ""} rises or falls by more than chance.`;
    fill(findings, chart.since && findingsList(scope, chart.changes, say, none));
  }

  scope.follow(draw);
  const choice = html("label", { class: "choice" }, asShares, "As shares of each period");
  return card("Over time", remarkOn(chart), findings, body, choice);
}
