// On a phone the other views are far below the list, so a chosen topic shows their gist in place.

import { html, shortened } from "./dom.js";
import { findingItem } from "./findings.js";

const LINES = 3;

export const isOneColumn = () => matchMedia("(max-width: 860px)").matches;

/** `open` shows a text, and `toTexts` goes to the list of them. */
export function previewOf(scope, topic, open, toTexts) {
  const { texts, hasTexts, time, groups } = scope.contents;
  const findings = [time, groups]
    .flatMap((chart) => chart?.findings ?? [])
    .filter((found) => found.topic === topic.id);
  const own = hasTexts ? texts.filter((entry) => entry.text.trim() && scope.hasText(entry)) : [];
  const quote = (entry) => {
    const settings = { class: "quote", dir: "auto", onclick: () => open(entry, own) };
    return html("li", {}, html("button", settings, shortened(entry.text, 120)));
  };
  const toMap = () => document.querySelector(".map")?.scrollIntoView({ block: "center" });
  return html(
    "div",
    { class: "preview stack tight" },
    html("ol", { class: "findings" }, findings.slice(0, LINES).map(findingItem(scope))),
    html("ol", { class: "stack tight" }, own.slice(0, LINES).map(quote)),
    html(
      "div",
      { class: "row" },
      hasTexts && html("button", { class: "slim", onclick: toTexts }, "All its texts"),
      html("button", { class: "slim", onclick: toMap }, "Its map and charts"),
    ),
  );
}
