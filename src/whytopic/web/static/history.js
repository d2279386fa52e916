// A project's edits, each with a button that undoes it or brings it back.

import { counted, fill, html, pagedList, shortened } from "./dom.js";
import { byId, when } from "./page.js";

const EDITS_SHOWN = 8;
const STANDINGS = {
  "partly in force": "Partly in force",
  waiting: "Waits for its fit",
  "set aside": "Set aside until its label returns",
  replaced: "Replaced by a later edit",
};

function sentence({ summary, moved }) {
  return moved == null ? `${summary}.` : `${summary}. ${counted(moved, "text")} moved.`;
}

/**
 * `edits` has the latest first, and `view` is the result on show, if any. `edit(path, body)` saves
 * a change, and `showMoves(id)` shows what one moved.
 */
export function showHistory(edits, view, { edit, showMoves }) {
  const textsByRow = new Map(view?.texts.map(({ row, text }) => [row, text]));
  const button = ({ id, is_undone }) => {
    // By a double click's second half, another edit's button may be under the pointer.
    const onclick = ({ detail }) => detail > 1 || edit(is_undone ? "redo" : "undo", { edit: id });
    return html("button", { class: "slim", onclick }, is_undone ? "Redo" : "Undo");
  };
  const line = (item) => {
    const { id, kind, rows, columns, standing } = item;
    const isElsewhere = view && columns.some((name) => !view.columns.includes(name));
    const text = !isElsewhere && rows.length === 1 && textsByRow.get(rows[0]);
    const state =
      isElsewhere && standing === "set aside"
        ? `Set aside until the texts are read from ${columns.join(" and ")} again`
        : STANDINGS[standing];
    const remark = [when(item.time), state, text && shortened(text, 90)].filter(Boolean).join(" · ");
    const words = html(item.is_undone ? "s" : "span", {}, sentence(item));
    const mayHaveMoved = kind === "merge" || item.moved > 0;
    const moves = html("button", { class: "slim", onclick: () => showMoves(id) }, "What moved");
    return html(
      "li",
      { "data-standing": standing },
      html("div", {}, words, html("p", { class: "quiet small" }, remark)),
      html("div", { class: "row" }, mayHaveMoved && moves, button(item)),
    );
  };
  const list = pagedList({ class: "lines" }, edits, EDITS_SHOWN, line);
  fill(byId("history"), list).parentElement.hidden = !edits.length;

  const [latest, earlier] = edits.filter((item) => !item.is_undone);
  fill(byId("latest-edit"), earlier && [sentence(latest), button(latest)]);
  byId("latest").hidden = !earlier;
}
