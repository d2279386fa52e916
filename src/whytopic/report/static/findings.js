// The differences that are too large to be chance, in words.

import { html, named, pagedList } from "./dom.js";
import { NO_TOPIC } from "./scope.js";

const MOST_NAMED = 3;

/** The topics to draw in a chart over time or by group: the chosen ones, or else all. */
export function topicsToChart(scope, chart) {
  const ids = [...chart.order, ...scope.chosen.filter((id) => id === NO_TOPIC)];
  return ids.filter((id) => scope.hasTopic(id) && id in chart.series).map((id) => scope.topic(id));
}

function chosenNames(scope) {
  const { chosen, contents } = scope;
  if (!chosen.length) return `any ${contents.noun}`;
  if (chosen.length > MOST_NAMED) return `the ${chosen.length} chosen ${contents.noun}s`;
  return chosen.map((id) => `“${scope.topic(id).name}”`).join(" or ");
}

export const findingItem = (scope) => (found) =>
  html("li", {}, named(scope.topic(found.topic)), " ", found.text);

/** A chart's findings for the chosen topics. `none(names)` says that those have none. */
export function findingsList(scope, chart, none) {
  if (!chart.compared || scope.isChosen([NO_TOPIC])) return null;
  const chosen = chart.findings.filter(({ topic }) => scope.hasTopic(topic));
  if (!chosen.length) return html("p", { class: "quiet small findings" }, none(chosenNames(scope)));
  const remark = "Only what is too large to be chance is listed, with 95% confidence in all of it.";
  return html(
    "div",
    { class: "stack tight" },
    pagedList({ class: "findings" }, chosen, 5, findingItem(scope), Infinity),
    html("p", { class: "quiet small" }, remark),
  );
}
