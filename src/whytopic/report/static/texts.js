// The searchable list of texts, and the dialog that explains one.

import { card, count, counted, fill, html, named, pagedList, percent } from "./dom.js";
import { NO_TOPIC } from "./scope.js";
import { whyView } from "./why.js";

const ORDERS = {
  "In file order": (a, b) => a.row - b.row,
  "Most sure first": (a, b) => (b.score ?? -1) - (a.score ?? -1),
  "Least sure first": (a, b) => (a.score ?? 2) - (b.score ?? 2),
};

function verdictOn(scope, entry) {
  const topics = entry.topics.length ? entry.topics : [NO_TOPIC];
  const sureness = entry.known
    ? "your answer"
    : entry.topics.length > 0 && `${percent(entry.score)} sure`;
  const remark = [sureness, `row ${count(entry.row + 1)}`].filter(Boolean).join(" · ");
  return [
    topics.map((id) => named(scope.topic(id))),
    html("span", { class: "quiet small number" }, remark),
  ];
}

/** The start of a text, or the part where the search found it. */
function excerpt(scope, entry) {
  const at = scope.words.length ? scope.find(entry, scope.words[0]) : 0;
  const start = at > 60 ? entry.text.lastIndexOf(" ", at - 30) + 1 : 0;
  const text = (start ? "…" : "") + entry.text.slice(start, start + 400);
  if (!scope.words.length) return text.trim() || "(empty)";
  const pattern = scope.words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|");
  return text
    .split(new RegExp(`(${pattern})`, "i"))
    .map((part, place) => (place % 2 ? html("b", {}, part) : part));
}

export function textsView(scope, open, remark) {
  const { texts, topics, noun, withoutTopic } = scope.contents;
  const search = html("input", {
    type: "search",
    placeholder: "Search",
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
    const found = texts.filter((entry) => scope.hasText(entry)).sort(ORDERS[order.value]);
    const item = (entry) =>
      html(
        "li",
        {},
        html(
          "button",
          { class: "bare", onclick: () => open(entry, found) },
          html("span", { class: "verdict" }, verdictOn(scope, entry)),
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
    html("div", { class: "filters" }, search, filter, order),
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

  async function show(entry) {
    current = entry;
    const topic = scope.topic(entry.topics[0]);
    let view;
    try {
      const why = await explain(entry);
      view = whyView({
        text: entry.text,
        ...why,
        label: why.label ?? (entry.topics.length ? topic.name : null),
      });
      if (entry.cut && !why.text)
        view.append(
          html(
            "p",
            { class: "quiet small" },
            "Only the start of this long text is shown. All of it counts.",
          ),
        );
    } catch (error) {
      view = html("p", { class: "notice problem", role: "alert" }, error.message);
    }
    if (entry !== current) return;
    dialog.style.setProperty("--tone", topic.colour);
    fill(heading, verdictOn(scope, entry));
    fill(body, tools?.(entry), view);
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
