// All the views of a result. The report and the app's Explore page both show this.

import { count, counted, html } from "./dom.js";
import { groupsView } from "./groups.js";
import { mapView } from "./map.js";
import { Scope } from "./scope.js";
import { sentimentView } from "./sentiment.js";
import { textDialog, textsView } from "./texts.js";
import { topicsView, treeView } from "./topics.js";
import { timeView } from "./trends.js";

export function summaryOf({ total, topics, noun, withoutTopic, withSeveral }) {
  const how = noun === "topic" ? "in" : "sorted under";
  const rest = withoutTopic ? `; ${count(withoutTopic)} with no ${noun}` : "";
  const several = withSeveral ? `; ${count(withSeveral)} with several` : "";
  return `${counted(total, "text")} ${how} ${counted(topics.length, noun)}${several}${rest}.`;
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
  const views = [
    topicsView(scope, topicTools),
    texts.some((entry) => entry.place) && mapView(scope, open),
    tree.length > 0 && treeView(scope),
    time && timeView(scope),
    groups && groupsView(scope),
    hasTexts && textsView(scope, open, remark),
  ].filter(Boolean);
  const notice = isSample && html("p", { class: "notice" }, sampled);
  const opinions = contents.sentiment && sentimentView(scope, open);
  const grid = html("div", { class: "views" }, views);
  return html("div", { class: "stack" }, notice, opinions, grid, dialog);
}
