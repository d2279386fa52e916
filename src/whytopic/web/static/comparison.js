// Why this label and not that one: the words that part the two.

import { fill, html } from "./dom.js";
import { option } from "./page.js";
import { reasonLine } from "./why.js";

const TERMS_SHOWN = 5;

/**
 * `others` are pairs of a value and a name, and `compare(value)` gives the explanation. It starts
 * with the value `chosen`, and `onChoose(value)` hears of each later one.
 */
export function comparisonView(others, compare, { chosen, onChoose } = {}) {
  const result = html("div", { class: "sides" });
  const options = others.map(([value, name]) => option(value, name));
  const choice = html("select", { onchange }, option("", "Choose…"), options);

  function onchange() {
    onChoose?.(choice.value);
    draw();
  }

  async function draw() {
    const asked = choice.value;
    const failure = (error) => html("p", { class: "notice problem" }, error.message);
    const view = asked && (await compare(asked).then(sides, failure));
    if (asked === choice.value) fill(result, view);
  }

  if (others.some(([value]) => value === chosen)) {
    choice.value = chosen;
    draw();
  }
  const title = html("label", { class: "row" }, html("h3", {}, "Why this and not"), choice);
  return others.length > 0 && html("div", { class: "stack tight" }, title, result);
}

function sides({ label, nearest, against, evidence }) {
  const side = (name, sign) => {
    const reasons = evidence
      .map((item) => ({ ...item, contribution: sign * item.contribution }))
      .filter((item) => item.contribution > 0 && !item.minor)
      .sort((a, b) => b.contribution - a.contribution)
      .slice(0, TERMS_SHOWN);
    const list = reasons.length
      ? html("ol", { class: "reasons" }, reasons.map(reasonLine))
      : html("p", { class: "quiet small" }, "No word.");
    const title = `For ${name}`;
    return html("section", { "aria-label": title }, html("h3", {}, title), list);
  };
  return [side(label ?? nearest, 1), side(against, -1)];
}
