// Topics by group: for each topic, the groups' shares side by side, all on one scale.

import { card, count, fill, html, inWords, named, pagedList, percent } from "./dom.js";
import { findingsList, topicsToChart } from "./findings.js";

const MOST_BARS = 60; // until the reader asks for more
const MOST_PRINTED = 600;

function barsOf(chart, topic, top) {
  const { shares, low, high } = chart.series[topic.id];
  const row = (name, at) => {
    const ends = { "--share": shares[at] / top, "--low": low[at] / top, "--high": high[at] / top };
    const isKnown = shares[at] != null;
    return html(
      "li",
      { title: isKnown && inWords(shares[at], low[at], high[at]) },
      html("span", { dir: "auto" }, name),
      html("span", { class: "whiskered", ...ends }),
      html("span", { class: "number" }, isKnown ? percent(shares[at]) : "–"),
    );
  };
  return html("li", { "--tone": topic.colour }, named(topic), html("ol", {}, chart.names.map(row)));
}

export function groupsView(scope) {
  const { groups: chart, unit } = scope.contents;
  const [findings, body] = [html("div"), html("div", { class: "stack tight" })];
  const none = (names) => `No group differs from the others by more than chance in ${names}.`;
  let drawn;

  scope.follow(() => {
    if (drawn === (drawn = `${scope.chosen}`)) return;
    const topics = topicsToChart(scope, chart);
    const top = Math.max(0.01, ...topics.map(({ id }) => Math.max(...chart.series[id].high)));
    const fitting = (bars) => 3 * Math.ceil(bars / 3 / Math.max(chart.names.length, 7));
    const panel = (topic) => barsOf(chart, topic, top);
    const [step, printed] = [MOST_BARS, MOST_PRINTED].map(fitting);
    fill(body, pagedList({ class: "panels groups" }, topics, step, panel, printed));
    fill(findings, findingsList(scope, chart, none));
  });
  const sizes = chart.names.map((name, at) => `${name} ${count(chart.totals[at])}`).join(", ");
  const bases = html("p", { class: "quiet small" }, `Numbers of ${unit}: ${sizes}.`);
  const remark = [`${chart.measure}, with its 95% interval.`, ...chart.notes].join(" ");
  const view = card(`By ${chart.column}`, remark, findings, body, bases);
  view.classList.add("wide");
  return view;
}
