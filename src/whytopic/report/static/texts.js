// The searchable list of texts, and the dialog that explains one.

import { card, count, counted, fill, html, named, pagedList, percent } from "./dom.js";
import { NO_TOPIC, decisionOn } from "./scope.js";
import { chosenMentions, mentionsView, sideFilter, wordsOf } from "./sentiment.js";
import { whyView } from "./why.js";

const EXCERPT = 400;
const ORDERS = {
  "In file order": () => 0,
  "Most sure first": (score) => -(score ?? -1),
  "Least sure first": (score) => score ?? 2,
};

/** A text's topics, with `shown` first and how sure the model is of that one, then its id. */
function verdictOn(scope, entry, shown, draw = named) {
  const others = entry.topics.filter((id) => id !== shown.id).map((id) => scope.topic(id));
  const sureness = entry.known
    ? "your answer"
    : entry.topics.length > 0
      ? `${percent(decisionOn(entry, shown.id).score)} sure${entry.by ? `, from ${entry.by}` : ""}`
      : entry.skipped && `not read: ${entry.skipped}`;
  const place = entry.id ? `id ${entry.id}` : `row ${count(entry.fileRow ?? entry.row + 1)}`;
  const remark = (text) => html("span", { class: "quiet small" }, text);
  return others.length
    ? [named(shown), sureness && remark(`${sureness} · also`), others.map(draw), remark(place)]
    : [named(shown), remark([sureness, place].filter(Boolean).join(" · "))];
}

/** The start of a text or of its chosen mentions, or the part where the search found it. */
function excerpt(scope, entry) {
  const said = scope.side && chosenMentions(scope, entry).map((x) => wordsOf(entry, x));
  const text = said ? said.join(" … ") : entry.text;
  const spans = scope.query.spans(text);
  const first = spans[0]?.[0] ?? 0;
  let at = first > 60 ? Math.max(first - 60, text.lastIndexOf(" ", first - 30) + 1) : 0;
  const [parts, end] = [[at > 0 && "…"], at + EXCERPT];
  for (const [from, to] of spans) {
    if (from < at || from >= end) continue;
    parts.push(text.slice(at, from), html("b", {}, text.slice(from, to)));
    at = to;
  }
  return text.trim() ? [...parts, text.slice(at, end)] : "(empty)";
}

export function textsView(scope, open, remark) {
  const { texts, topics, noun, withoutTopic } = scope.contents;
  const search = html("input", {
    type: "search",
    placeholder: 'Search: word, "a phrase", start*',
    "aria-label": "Search the texts",
    oninput: () => scope.search(search.value),
  });
  const listed = withoutTopic ? [...topics, scope.topic(NO_TOPIC)] : topics;
  const filter = html(
    "select",
    {
      "aria-label": `Show one ${noun}`,
      onchange: () => scope.choose(filter.value === "all" ? [] : [Number(filter.value)]),
    },
    html("option", { value: "all" }, `All ${noun}s`),
    html("option", { value: "some", hidden: true }, `Several ${noun}s`),
    listed.map((topic) => html("option", { value: topic.id }, topic.name)),
  );
  const order = html(
    "select",
    { "aria-label": "Order", onchange: draw },
    Object.keys(ORDERS).map((name) => html("option", {}, name)),
  );
  const tally = html("p", { class: "quiet small", role: "status" });
  const body = html("div", { class: "stack tight" });

  function draw() {
    filter.value = scope.chosen.length > 1 ? "some" : (scope.chosen[0] ?? "all");
    const key = (entry) => ORDERS[order.value](decisionOn(entry, scope.topicOf(entry).id).score);
    const found = texts.filter((entry) => scope.hasText(entry)).sort((a, b) => key(a) - key(b));
    const item = (entry) =>
      html(
        "li",
        {},
        html(
          "button",
          { class: "bare", onclick: () => open(entry, found) },
          html("span", { class: "verdict" }, verdictOn(scope, entry, scope.topicOf(entry))),
          html("span", { class: "excerpt", dir: "auto" }, excerpt(scope, entry)),
        ),
      );
    fill(tally, found.length ? counted(found.length, "text") : "No text matches.");
    fill(body, pagedList({ class: "texts" }, found, 10, item));
  }

  scope.follow(draw);
  return card(
    "Texts",
    remark,
    html("div", { class: "filters" }, search, filter, sideFilter(scope), order),
    tally,
    body,
  );
}

/** Gives the dialog, and `open(entry, list)`, where the list is what Previous and Next go through. */
export function textDialog(scope, explain, tools) {
  const heading = html("h2", { class: "row" });
  const body = html("div", { class: "stack" });
  const step = (by) => () => show(list[(list.indexOf(current) + by + list.length) % list.length]);
  const steps = [
    html("button", { class: "slim", onclick: step(-1) }, "Previous"),
    html("button", { class: "slim", onclick: step(1) }, "Next"),
  ];
  const close = html("button", { class: "slim", onclick: () => dialog.close() }, "Close");
  const top = html(
    "div",
    { class: "row spread" },
    heading,
    html("div", { class: "row" }, steps, close),
  );
  const dialog = html(
    "dialog",
    { class: "card reading", "aria-label": "Why this text is here", closedby: "any" },
    html("div", { class: "stack" }, top, body),
  );
  let current, list;
  let turns = 0;

  async function show(entry, topic = scope.topicOf(entry)) {
    current = entry;
    const turn = ++turns;
    let view, why;
    try {
      why = await explain(entry, topic.id);
      view = whyView({
        text: entry.text,
        ...why,
        label: why.label ?? (entry.topics.length ? topic.name : null),
        confidence: entry.known ? null : decisionOn(entry, topic.id).score,
      });
      const part = why.isExtract
        ? "These are the first passages of this long text that its score comes from."
        : "Only the start of this long text is shown. All of it counts.";
      if (entry.cut && (why.isExtract || !why.text))
        view.append(html("p", { class: "quiet small" }, part));
    } catch (error) {
      view = html("p", { class: "notice problem", role: "alert" }, error.message);
    }
    if (turn !== turns) return;
    dialog.style.setProperty("--tone", topic.colour);
    const offer = (other) =>
      html(
        "button",
        { class: "slim", title: "Explain this one", onclick: () => show(entry, other) },
        named(other),
      );
    const hadFocus = heading.contains(document.activeElement);
    fill(heading, verdictOn(scope, entry, topic, offer));
    if (hadFocus) heading.querySelector("button")?.focus();
    const { above, below, mention } = tools?.(entry, topic, why) ?? {};
    fill(body, above, mentionsView(scope, entry, mention), view, below);
    if (dialog.open) return;
    dialog.showModal();
    close.focus();
  }

  function open(entry, among = [entry]) {
    list = among;
    for (const button of steps) button.hidden = list.length < 2;
    show(entry);
  }

  return { dialog, open };
}
