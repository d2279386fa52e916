// The differences that are too large to be chance, in words.

import { html, named, pagedList } from "./dom.js";

/** Those of `findings` that concern the chosen topics, each worded by `say`; or else `none`. */
export function findingsList(scope, findings, say, none) {
  const chosen = findings.filter(({ topic }) => scope.hasTopic(topic));
  if (!chosen.length) return html("p", { class: "quiet small findings" }, none);
  const item = (found) => html("li", {}, named(scope.topic(found.topic)), " ", say(found));
  const remark =
    "Only what is too large to be chance is listed. The ranges hold together with 95% confidence.";
  return html(
    "div",
    { class: "stack tight" },
    pagedList({ class: "findings" }, chosen, 5, item),
    html("p", { class: "quiet small" }, remark),
  );
}
