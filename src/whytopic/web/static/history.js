// A project's edits, each with a button that undoes it or brings it back.

import { counted, fill, html, pagedList, shortened } from "./dom.js";
import { byId, when } from "./page.js";

const EDITS_SHOWN = 8;

function sentence({ summary, moved }) {
  return moved == null ? `${summary}.` : `${summary}. ${counted(moved, "text")} moved.`;
}

/** `edits` has the latest first, `texts` are the view's, and `edit(path, body)` saves a change. */
export function showHistory(edits, texts, edit) {
  const textsByRow = new Map(texts.map(({ row, text }) => [row, text]));
  const button = ({ id, is_undone }) => {
    const onclick = () => edit(is_undone ? "redo" : "undo", { edit: id });
    return html("button", { class: "slim", onclick }, is_undone ? "Redo" : "Undo");
  };
  const line = (item) => {
    const text = item.rows.length === 1 && textsByRow.get(item.rows[0]);
    const remark = [when(item.time), text && shortened(text, 90)].filter(Boolean).join(" · ");
    const words = html(item.is_undone ? "s" : "span", {}, sentence(item));
    return html(
      "li",
      {},
      html("div", {}, words, html("p", { class: "quiet small" }, remark)),
      button(item),
    );
  };
  const list = pagedList({ class: "lines" }, edits, EDITS_SHOWN, line);
  fill(byId("history"), list).parentElement.hidden = !edits.length;

  const [latest, earlier] = edits.filter((item) => !item.is_undone);
  fill(byId("latest-edit"), earlier && [sentence(latest), button(latest)]);
  byId("latest").hidden = !earlier;
}
