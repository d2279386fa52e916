// The topics as a list with sizes and words, and as a tree.

import { card, count, fill, hint, html, inWords, meter, named, pagedList, percent } from "./dom.js";
import { isOneColumn } from "./preview.js";
import { NO_TOPIC } from "./scope.js";

const MANY = 20; // topics, beyond which the list can be searched and the tree starts folded

const toQuote = (topic) => topic.corrected ?? topic.counted;

/** A share that a sample of checked rows has corrected. */
const correctedShare = ({ corrected: { estimate, low, high }, counted }) =>
  html(
    "span",
    { class: "words small" },
    `Corrected: ${inWords(estimate, low, high)}. The model counts ${percent(counted.estimate)}.`,
  );

const trust = ({ coherence, stability }) =>
  html(
    "span",
    { class: "words quiet small" },
    `Coherence ${coherence.toFixed(2)}`,
    stability != null && ` · stability ${stability.toFixed(2)}`,
  );

/** Below the topic that is chosen go `tools(topic)`, and on a phone `preview(topic)`. */
export function topicsView(scope, tools, preview) {
  const { topics, noun, noTopic, withSeveral, notes } = scope.contents;
  const listed = noTopic.size ? [...topics, noTopic] : topics;
  const largest = Math.max(1e-9, ...listed.map((topic) => toQuote(topic).estimate));
  const items = new Map();
  const item = (topic) => {
    const button = html(
      "button",
      { class: "bare", "--tone": topic.colour },
      named(topic),
      meter(toQuote(topic).estimate / largest),
      html("span", { class: "number quiet" }, count(topic.size)),
      html("span", { class: "number" }, percent(toQuote(topic).estimate)),
      topic.corrected && correctedShare(topic),
      html("span", { class: "words quiet small" }, topic.words?.join(", ")),
      topic.coherence != null && trust(topic),
    );
    const controls =
      tools && topic.id !== NO_TOPIC && html("div", { class: "tools row" }, tools(topic));
    if (controls) scope.follow(() => (controls.hidden = !scope.isChosen([topic.id])));
    const gist = html("div");
    scope.follow(() => fill(gist, scope.isChosen([topic.id]) && isOneColumn() && preview(topic)));
    items.set(topic, html("li", {}, scope.bind(button, [topic.id]), controls, gist));
    return items.get(topic);
  };
  const body = html("div", { class: `scrolling topic-list ${topics.length > MANY ? "long" : ""}` });
  function draw(typed) {
    const has = (topic) => `${topic.name}, ${topic.words}`.toLowerCase().includes(typed);
    const found = listed.filter(has);
    const made = (topic) => items.get(topic) ?? item(topic);
    const list = pagedList({ class: "topics" }, found, 100, made, Infinity);
    fill(body, found.length ? list : html("p", { class: "notice" }, `No ${noun} has that word.`));
  }
  draw("");
  const finder =
    topics.length > MANY &&
    html("input", {
      type: "search",
      placeholder: `Find a ${noun}`,
      "aria-label": `Find a ${noun}`,
      oninput: ({ target }) => draw(target.value.trim().toLowerCase()),
    });
  const remark = [
    ...notes,
    withSeveral && "A text counts for each of its labels.",
    topics.some(({ coherence }) => coherence != null) &&
      "A coherence below 0.6 suggests mixed subjects, and a stability below 0.6 arbitrary borders.",
  ];
  const offer = hint(` Choose one to see it alone${tools ? ", rename it or merge it" : ""}.`);
  const title = noun === "topic" ? "Topics" : "Labels";
  return card(title, [remark.filter(Boolean).join(" "), offer], finder, body);
}

export function treeView(scope) {
  const idsUnder = (node) => [
    ...("topic" in node ? [node.topic] : []),
    ...node.children.flatMap(idsUnder),
  ];
  const folds = scope.contents.topics.length > MANY;
  const branch = (node) => {
    const topic = "topic" in node && scope.topic(node.topic);
    const button = html(
      "button",
      { class: "bare" },
      topic ? named(topic) : html("span", { class: "quiet" }, node.name),
      html("span", { class: "number quiet small" }, count(node.size ?? topic.size)),
    );
    scope.bind(button, idsUnder(node));
    if (!node.children.length) return html("li", {}, button);
    const children = html("ul", {}, node.children.map(branch));
    const summary = html("summary", { class: "quiet small" }, `${node.children.length} under it`);
    return html("li", {}, button, folds ? html("details", {}, summary, children) : children);
  };
  const tree = html("ul", { class: "tree scrolling" }, scope.contents.tree.map(branch));
  return card("Hierarchy", "Broader subjects, and what falls under them.", tree);
}
