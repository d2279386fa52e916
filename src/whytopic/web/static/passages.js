// A long text by passage: each label's share of it, and each passage with its labels.

import { html, meter, pagedList, percent } from "./dom.js";

const PASSAGES_SHOWN = 20;

export function passagesView({ text, breakdown }) {
  if (!breakdown) return null;
  const characters = [...text]; // positions count code points, and a string's indexes do not
  const share = ([label, part]) =>
    html("li", {}, label, meter(part), html("span", { class: "number" }, percent(part)));
  const passage = ({ start, end, labels }) =>
    html(
      "li",
      {},
      html("b", {}, labels.join("; ") || "no label"),
      html("p", { dir: "auto" }, characters.slice(start, end).join("")),
    );
  const list = pagedList({}, breakdown.passages, PASSAGES_SHOWN, passage);
  return html(
    "section",
    { class: "stack tight" },
    html("h3", {}, "By passage"),
    html("ol", { class: "shares" }, Object.entries(breakdown.shares).map(share)),
    html("div", { class: "passages scrolling small" }, list),
  );
}
