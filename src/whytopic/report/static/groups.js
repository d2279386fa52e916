// Topics by group: a bar for each group, with a legend.

import { card, counted, fill, html, inPoints, named, percent } from "./dom.js";
import { findingsList } from "./findings.js";

const MOST_COLOURS = 12;
const LEADERS = 3;

export function groupsView(scope) {
  const { groups: chart, topics, noun, withSeveral } = scope.contents;
  const present = topics.filter(({ id }) => id in chart.counts);
  const [legend, list] = [html("ul", { class: "legend row" }), html("ol", { class: "groups" })];
  const findings = html("div");
  const keys = new Map();
  const key = (topic) => {
    const button = () => scope.bind(html("button", { class: "bare" }, named(topic)), [topic.id]);
    if (!keys.has(topic)) keys.set(topic, html("li", {}, button()));
    return keys.get(topic);
  };
  const say = (found) =>
    `is ${found.low > 0 ? "more" : "less"} common in “${chart.names[found.group]}”: ` +
    `${percent(found.share)} against ${percent(found.others)} elsewhere (by ${inPoints(found)}).`;

  scope.follow(() => {
    const chosen = present.filter(({ id }) => scope.hasTopic(id));
    const [coloured, rest] = [chosen.slice(0, MOST_COLOURS), chosen.slice(MOST_COLOURS)];
    // Where a text may have several labels, their shares do not add up, so each has its own bar.
    const others = rest.length > 0 &&
      !withSeveral && { name: counted(rest.length, `other ${noun}`), colour: "#9a9da3" };
    const row = (name, at) => {
      const part = (topic, within = [topic]) => {
        const n = within.reduce((sum, { id }) => sum + chart.counts[id][at], 0);
        return { topic, n, text: `${topic.name} ${percent(n / chart.totals[at])}` };
      };
      const piece = ({ topic, n, text }) =>
        html("span", { title: text, "--tone": topic.colour, "--share": n / chart.totals[at] });
      const parts = [...coloured.map((topic) => part(topic)), others && part(others, rest)];
      const leaders = chosen.map((topic) => part(topic)).sort((a, b) => b.n - a.n);
      const texts = leaders.filter(({ n }, rank) => rank < LEADERS && (n || chosen.length === 1));
      return html(
        "li",
        {},
        html(
          "div",
          { class: "row spread" },
          html("span", { dir: "auto" }, name),
          html("span", { class: "number quiet small" }, counted(chart.totals[at], "text")),
        ),
        html(
          "span",
          { class: withSeveral ? "pieces apart" : "pieces" },
          parts.filter(Boolean).map(piece),
        ),
        html("span", { class: "quiet small" }, texts.map(({ text }) => text).join(", ")),
      );
    };
    const hadFocus = legend.contains(document.activeElement) && document.activeElement;
    fill(legend, coloured.map(key), others && html("li", {}, named(others)));
    if (hadFocus) hadFocus.focus({ preventScroll: true });
    fill(list, chart.names.map(row));
    const none = "No group differs from the others by more than chance.";
    fill(findings, chart.names.length > 1 && findingsList(scope, chart.differences, say, none));
  });
  const some =
    withSeveral && present.length > MOST_COLOURS ? ` The ${MOST_COLOURS} largest have bars.` : "";
  const remark = `Shares of each group's texts.${some} Choose a ${noun} to see its figures.`;
  return card(`By ${chart.column}`, remark, findings, legend, list);
}
