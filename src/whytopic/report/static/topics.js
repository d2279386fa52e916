// The topics as a list with sizes and words, and as a tree.

import { card, count, html, meter, named, pagedList, percent } from "./dom.js";
import { NO_TOPIC } from "./scope.js";

/** `tools(topic)` gives controls to show below the topic that is chosen. */
export function topicsView(scope, tools) {
  const { topics, total, noun, withoutTopic } = scope.contents;
  const listed = withoutTopic ? [...topics, scope.topic(NO_TOPIC)] : topics;
  const largest = Math.max(1, topics[0].size, withoutTopic);
  const item = (topic) => {
    const button = html(
      "button",
      { class: "bare", "--tone": topic.colour },
      named(topic),
      meter(topic.size / largest),
      html("span", { class: "number" }, count(topic.size)),
      html("span", { class: "number quiet" }, percent(topic.size / total)),
      html("span", { class: "words quiet small" }, topic.words?.join(", ")),
    );
    const controls =
      tools && topic.id !== NO_TOPIC && html("div", { class: "tools row" }, tools(topic));
    if (controls) scope.follow(() => (controls.hidden = !scope.isChosen([topic.id])));
    return html("li", {}, scope.bind(button, [topic.id]), controls);
  };
  const title = noun === "topic" ? "Topics" : "Labels";
  const remark = tools
    ? "Choose one to see it alone, rename it or merge it."
    : "Choose one to see it alone.";
  return card(
    title,
    remark,
    html(
      "div",
      { class: "scrolling topic-list" },
      pagedList({ class: "topics" }, listed, 100, item),
    ),
  );
}

export function treeView(scope) {
  const idsUnder = (node) => [
    ...("topic" in node ? [node.topic] : []),
    ...node.children.flatMap(idsUnder),
  ];
  const branch = (node) => {
    const ids = idsUnder(node);
    const size = ids.reduce((sum, id) => sum + scope.topic(id).size, 0);
    const name =
      "topic" in node
        ? named(scope.topic(node.topic))
        : html("span", { class: "clipped quiet" }, node.name);
    const button = html(
      "button",
      { class: "bare" },
      name,
      html("span", { class: "number quiet small" }, count(size)),
    );
    const children = node.children.length > 0 && html("ul", {}, node.children.map(branch));
    return html("li", {}, scope.bind(button, ids), children);
  };
  const tree = html("ul", { class: "tree" }, scope.contents.tree.map(branch));
  return card("Hierarchy", "Broader subjects, and what falls under them.", tree);
}
