// Topics over time, and by group.

import { card, counted, fill, html, named, pagedList, percent, svg } from "./dom.js";

const ROWS = 20;

const totalsOf = ({ names, counts }) =>
  names.map((_, at) => Object.values(counts).reduce((sum, row) => sum + row[at], 0));
const topicsIn = (scope, chart) =>
  scope.contents.topics.filter((topic) => topic.id in chart.counts);

const caveat = ({ withoutTopic, noun }) =>
  withoutTopic ? ` Texts with no ${noun} are left out.` : "";

/** A row of bars for each topic, all on one scale. */
export function timeView(scope) {
  const chart = scope.contents.time;
  const totals = totalsOf(chart);
  const gap = chart.names.length < 10 ? 0.5 : 0.15;
  const asShares = html("input", { type: "checkbox", onchange: draw });
  const body = html("div", { class: "stack tight" });

  function draw() {
    const topics = topicsIn(scope, chart).filter((topic) => scope.hasTopic(topic.id));
    const valuesOf = (topic) =>
      chart.counts[topic.id].map((n, at) => (asShares.checked ? n / (totals[at] || 1) : n));
    const highest = Math.max(0, ...topics.map((topic) => Math.max(...valuesOf(topic))));
    const row = (topic) => {
      const bars = valuesOf(topic).map((value, at) => {
        const n = chart.counts[topic.id][at];
        const title = svg(
          "title",
          {},
          `${chart.names[at]}: ${counted(n, "text")}, ${percent(n / (totals[at] || 1))}`,
        );
        return svg(
          "rect",
          { x: at + gap / 2, width: 1 - gap, y: 1 - value / highest, height: value / highest },
          title,
        );
      });
      const peak = chart.names[valuesOf(topic).indexOf(Math.max(...valuesOf(topic)))];
      const settings = {
        viewBox: `0 0 ${chart.names.length} 1`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": `Highest in ${peak}`,
      };
      return html("li", { "--tone": topic.colour }, named(topic), svg("svg", settings, bars));
    };
    const height = `${Math.max(26, Math.min(120, 220 / topics.length))}px`;
    const [list, more] = pagedList({ class: "periods", "--height": height }, topics, ROWS, row);
    const ends = [...new Set([chart.names[0], chart.names.at(-1)])].map((name) =>
      html("span", {}, name),
    );
    const tallest = `The tallest bar is ${asShares.checked ? percent(highest) : counted(highest, "text")}.`;
    fill(
      body,
      list,
      html("div", { class: "axis quiet small" }, ends),
      more,
      html("p", { class: "quiet small" }, tallest),
    );
  }

  scope.follow(draw);
  const choice = html("label", { class: "choice" }, asShares, "As shares of each period");
  return card("Over time", `Texts by “${chart.column}”.${caveat(scope.contents)}`, body, choice);
}

/** A bar for each group, divided among the topics. */
export function groupsView(scope) {
  const chart = scope.contents.groups;
  const totals = totalsOf(chart);
  const list = html("ol", { class: "groups" });
  scope.follow(() => {
    const topics = topicsIn(scope, chart).filter((topic) => scope.hasTopic(topic.id));
    const row = (name, at) => {
      const parts = topics
        .map((topic) => ({ topic, share: chart.counts[topic.id][at] / totals[at] }))
        .filter(({ share }) => share)
        .map((part) => ({ ...part, text: `${part.topic.name} ${percent(part.share)}` }));
      const piece = ({ topic, share, text }) =>
        html("span", { title: text, "--tone": topic.colour, "--share": share });
      const leaders = parts.toSorted((a, b) => b.share - a.share).slice(0, 3);
      return html(
        "li",
        {},
        html("span", { class: "clipped", title: name }, name),
        html("span", { class: "pieces" }, parts.map(piece)),
        html("span", { class: "number quiet small" }, counted(totals[at], "text")),
        html("span", { class: "clipped quiet small" }, leaders.map(({ text }) => text).join(", ")),
      );
    };
    fill(list, chart.names.map(row));
  });
  return card(`By ${chart.column}`, `How each group is divided.${caveat(scope.contents)}`, list);
}
