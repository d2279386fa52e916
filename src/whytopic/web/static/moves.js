// What an edit moved: the labels that gained and lost, and the texts.

import { count, counted, fill, html, pagedList } from "./dom.js";
import { byId, option } from "./page.js";

const [LABELS_SHOWN, TEXTS_SHOWN] = [8, 10];

/** Show the server's `moves`. An edit that moved nothing shows only if the user `asked` for it. */
export function showMoves({ summary, moved, labels, texts }, asked = false) {
  const names = new Map(labels.map(({ id, name }) => [id, name ?? "no label"]));
  const changed = labels.filter(({ gained, lost }) => gained || lost);
  const largest = changed.toSorted((a, b) => b.gained + b.lost - a.gained - a.lost);
  const figures = ({ gained, lost }) =>
    [gained && `+${count(gained)}`, lost && `−${count(lost)}`].filter(Boolean).join(" ");
  const chip = (it) => html("li", {}, html("span", {}, names.get(it.id)), html("b", {}, figures(it)));
  const named = (ids) => (ids.length ? ids : [-1]).map((id) => names.get(id)).join("; ");
  const line = ({ text, before, after }) =>
    html(
      "li",
      {},
      html("p", { class: "quiet small" }, `${named(before)} → ${named(after)}`),
      html("p", { dir: "auto" }, text),
    );

  function drawTexts() {
    const id = Number(filter.value);
    const has = (ids) => (ids.length ? ids : [-1]).includes(id);
    const found = texts.filter(({ before, after }) => !filter.value || has(before) !== has(after));
    fill(list, pagedList({ class: "moved" }, found, TEXTS_SHOWN, line));
  }

  const list = html("div", { class: "stack tight" });
  const filter = html(
    "select",
    { "aria-label": "Moves of one label", onchange: drawTexts },
    option("", "All labels"),
    changed.map((it) => option(it.id, `${names.get(it.id)} ${figures(it)}`)),
  );
  const rest = changed.length - LABELS_SHOWN;
  const title = texts.length < moved ? `${count(texts.length)} of the texts` : "The texts";
  drawTexts();
  fill(
    byId("moves"),
    html("p", {}, `${summary}. `, html("b", {}, `${counted(moved, "text")} changed label.`)),
    html(
      "ul",
      { class: "chips row gains" },
      largest.slice(0, LABELS_SHOWN).map(chip),
      rest > 0 && html("li", {}, html("span", {}, `and ${count(rest)} more`)),
    ),
    moved > 0 && html("details", { open: asked }, html("summary", {}, title), filter, list),
  ).hidden = !moved && !asked;
  if (asked) byId("moves").focus();
}
