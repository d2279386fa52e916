// All the views of a result. The report and the app's Explore page both show this.

import { count, counted, fill, hint, html } from "./dom.js";
import { groupsView } from "./groups.js";
import { mapView } from "./map.js";
import { previewOf } from "./preview.js";
import { Scope } from "./scope.js";
import { sentimentView } from "./sentiment.js";
import { textDialog, textsView } from "./texts.js";
import { topicsView, treeView } from "./topics.js";
import { timeView } from "./trends.js";

export function summaryOf({ total, topics, noun, noTopic, withoutTopic, withSeveral }) {
  const how = noun === "topic" ? "in" : "sorted under";
  const parts = [
    [withSeveral, "with several"],
    [noTopic.size, `with no ${noun}`],
    [withoutTopic - noTopic.size, "with no answer"],
  ];
  const rest = parts.map(([size, words]) => (size ? `; ${count(size)} ${words}` : "")).join("");
  return `${counted(total, "text")} ${how} ${counted(topics.length, noun)}${rest}.`;
}

/** On paper, nothing else would say that the views are narrowed. */
function narrowedNotice(scope) {
  const notice = html("p", { class: "narrowed on-paper" });
  scope.follow(() => {
    const names = scope.chosen.map((id) => scope.topic(id).name).join(", ");
    const searched = !scope.query.isEmpty && "The map and the texts are narrowed by a search.";
    fill(notice, names && `The views are narrowed to: ${names}. `, searched);
  });
  return notice;
}

/**
 * `explain(entry, topicId)` says why a text has a topic, or none. The tools add controls to a
 * topic, and `above` and `below` a text.
 */
export function dashboard(contents, { explain, topicTools, textTools }) {
  const { texts, total, hasTexts, tree, time, groups } = contents;
  const scope = new Scope(contents);
  const { dialog, open } = textDialog(scope, explain, textTools);
  const isSample = texts.length < total;
  const sampled = `The map${hasTexts ? " and the list show" : " shows"} a sample of ${count(texts.length)} texts. The other views draw on all ${count(total)}.`;
  const remark = `Choose one to see why it is where it is.${isSample ? " The search covers the sample." : ""}`;
  const list = hasTexts && textsView(scope, open, hint(remark));
  const toSearch = () => list.querySelector("input").focus();
  const skip = list && html("button", { class: "skip", onclick: toSearch }, "Skip to the search");
  const preview = (topic) => previewOf(scope, topic, open, () => list.scrollIntoView());
  const views = [
    topicsView(scope, topicTools, preview),
    texts.some((entry) => entry.place) && mapView(scope, open),
    time && timeView(scope),
    groups && groupsView(scope),
    tree.length > 0 && treeView(scope),
    list,
  ];
  const notice = [skip, isSample && html("p", { class: "notice" }, sampled), narrowedNotice(scope)];
  const opinions = contents.sentiment && sentimentView(scope, open);
  const grid = html("div", { class: "views" }, views);
  return html("div", { class: "stack" }, notice, opinions, grid, dialog);
}
