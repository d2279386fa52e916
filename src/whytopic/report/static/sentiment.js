// Praise and complaints: diverging bars with quotes, by group and over time; and a text's mentions.

import { card, count, counted, fill, html, named, pagedList, percent } from "./dom.js";

const ALL_TEXTS = -2;
const SIDE_OF = { negative: ["complaints"], positive: ["praise"], mixed: ["complaints", "praise"] };
const SIDE_NAMES = { complaints: "Complaints", praise: "Praise" };
export const MENTION_NAMES = {
  negative: "complaint",
  positive: "praise",
  neutral: "neutral",
  mixed: "mixed",
};

const netPoints = (share) => `${share < -0.005 ? "−" : "+"}${Math.abs(Math.round(100 * share))}`;

const quoted = (words) => html("span", { class: "quoted", dir: "auto" }, `“${words}”`);

/** A text's mentions, each with its `topic`, `sentiment`, `start`, `end` and `isGiven`. */
export function mentionsOf({ contents }, entry) {
  const listed = contents.sentiment?.mentions?.[entry.row] ?? [];
  return listed.map(([topic, sentiment, start, end, isGiven]) => ({
    topic,
    sentiment,
    start,
    end,
    isGiven,
  }));
}

/** Note the user's sentiment for a mention, until the contents are loaded again. */
export function recordSentiment(contents, entry, { topic, start }, sentiment) {
  for (const listed of contents.sentiment.mentions[entry.row])
    if (listed[0] === topic && listed[2] === start) [listed[1], listed[4]] = [sentiment, true];
}

/** The mentions of the chosen topics that are on the chosen side. */
export function chosenMentions(scope, entry) {
  const isOnSide = ({ sentiment }) => SIDE_OF[sentiment]?.includes(scope.side);
  return mentionsOf(scope, entry).filter((x) => scope.hasTopic(x.topic) && isOnSide(x));
}

/** The words of a mention. Spans count code points, and a string's indexes do not. */
export const wordsOf = ({ text }, { start, end }) => [...text].slice(start, end).join("");

/** A menu that narrows the texts down to praise or to complaints. */
export function sideFilter(scope) {
  if (!scope.contents.sentiment?.mentions) return null;
  const filter = html(
    "select",
    { "aria-label": "Show one sentiment", onchange: () => scope.chooseSide(filter.value || null) },
    html("option", { value: "" }, "Any sentiment"),
    Object.entries(SIDE_NAMES).map(([value, name]) => html("option", { value }, name)),
  );
  scope.follow(() => (filter.value = scope.side ?? ""));
  return filter;
}

/** What a text says about each of its topics. `control(mention)` may stand in for the verdict. */
export function mentionsView(scope, entry, control) {
  const mentions = mentionsOf(scope, entry).filter((mention) => wordsOf(entry, mention));
  const item = (mention) =>
    html(
      "li",
      { class: mention.sentiment },
      html(
        "div",
        { class: "row" },
        named(scope.topic(mention.topic)),
        control?.(mention) ?? html("span", { class: "side" }, MENTION_NAMES[mention.sentiment]),
        mention.isGiven && html("span", { class: "quiet small" }, "your answer"),
      ),
      quoted(wordsOf(entry, mention)),
    );
  return (
    mentions.length > 0 &&
    html(
      "div",
      { class: "stack tight" },
      html("h3", {}, "What it says"),
      html("ul", { class: "mentions" }, mentions.map(item)),
    )
  );
}

/** Complaints to the left and praise to the right, in `sizes` of which `most` fills a side. */
function divergingRow(name, cell, sizes, most, figure) {
  const [net, low, high] = cell.net;
  const bar = (side) =>
    html(
      "span",
      { class: `bar-of ${side}`, "--share": sizes[side] / most },
      html(
        "span",
        { class: "number small" },
        figure(sizes[side]),
        html("span", { class: "unseen" }, ` ${side}`),
      ),
    );
  const score = html(
    "span",
    { class: "net number small" },
    html("b", {}, netPoints(net)),
    html("span", { class: "quiet" }, ` (${netPoints(low)} to ${netPoints(high)})`),
  );
  return [name, bar("complaints"), bar("praise"), score];
}

const sidesHeading = () =>
  html(
    "div",
    { class: "diverging quiet small", "aria-hidden": "true" },
    html("span"),
    html("span", { class: "end" }, SIDE_NAMES.complaints),
    html("span", {}, SIDE_NAMES.praise),
    html("span", { class: "net" }, "Net (95% interval)"),
  );

function quotesOf(scope, topic, open) {
  const { sentiment, texts } = scope.contents;
  const quote = ({ quote, row }) => {
    const entry = texts.find((entry) => entry.row === row);
    const place = entry?.id ? `id ${entry.id}` : entry && `row ${count(entry.fileRow ?? row + 1)}`;
    const said = [quoted(quote), " ", html("span", { class: "quiet" }, place)];
    return html(
      "li",
      {},
      entry ? html("button", { class: "bare", onclick: () => open(entry) }, said) : said,
    );
  };
  const side = (name) => {
    const found = sentiment.quotes.filter((x) => x.topic === topic && x.side === name);
    return html("ul", { class: name, "aria-label": SIDE_NAMES[name] }, found.map(quote));
  };
  const sides = sentiment.about ? [sentiment.about] : Object.keys(SIDE_NAMES);
  return sentiment.quotes && html("div", { class: "quotes small" }, sides.map(side));
}

function correctedSides(corrected) {
  const figures = Object.entries(corrected)
    .filter(([, [estimate]]) => estimate !== null)
    .map(
      ([side, [estimate, low, high]]) =>
        `${side} ${count(estimate)} (${count(low)} to ${count(high)})`,
    );
  return figures.length > 0 && html("p", { class: "small" }, `Corrected: ${figures.join(", ")}.`);
}

/** The chosen topic's shares in each group or period; with none chosen, those of all texts. */
function sidesBy(scope, title, parts) {
  const body = html("div", { class: "stack tight" });
  scope.follow(() => {
    const id = scope.chosen.length === 1 ? scope.chosen[0] : ALL_TEXTS;
    const rows = parts.flatMap(({ name, topics }) => {
      const cell = topics.find(({ topic }) => topic === id);
      if (!cell) return [];
      const label = html(
        "span",
        { dir: "auto" },
        name,
        html("span", { class: "quiet small" }, ` ${counted(cell.texts, "text")}`),
      );
      return html("li", { class: "diverging" }, divergingRow(label, cell, cell.shares, 1, percent));
    });
    const subject = id === ALL_TEXTS ? "all texts" : scope.topic(id).name;
    fill(body, html("h3", {}, `${title}: ${subject}`), html("ol", {}, rows));
  });
  return body;
}

export function sentimentView(scope, open) {
  const { sentiment, noun, groups, time } = scope.contents;
  const cells = sentiment.topics.filter(({ topic }) => topic !== ALL_TEXTS);
  const all = sentiment.topics.find(({ topic }) => topic === ALL_TEXTS);
  const most = Math.max(1, ...cells.flatMap(({ praise, complaints }) => [praise, complaints]));
  const item = (cell) => {
    const name = named(scope.topic(cell.topic));
    const row = sentiment.about ? name : divergingRow(name, cell, cell, most, count);
    const button = html("button", { class: "bare diverging" }, row);
    return html(
      "li",
      {},
      scope.bind(button, [cell.topic]),
      cell.corrected && correctedSides(cell.corrected),
      quotesOf(scope, cell.topic, open),
    );
  };
  const items = cells.map(item);
  const list = html("div", { class: "stack tight" });
  let shown;
  scope.follow(() => {
    if (shown === (shown = String(scope.chosen))) return;
    const hadFocus = list.contains(document.activeElement) && document.activeElement;
    const chosen = items.filter((_, at) => scope.hasTopic(cells[at].topic));
    fill(
      list,
      pagedList({ class: "opinions" }, chosen, 12, (made) => made),
    );
    if (hadFocus) hadFocus.focus({ preventScroll: true });
  });
  const unjudged =
    sentiment.unjudged > 0 &&
    `Only English can be judged, so ${counted(sentiment.unjudged, "text")} in other languages ${sentiment.unjudged === 1 ? "is" : "are"} left out.`;
  const overall =
    all &&
    `Of ${counted(all.texts, "text")}, ${percent(all.shares.praise)} praise and ${percent(all.shares.complaints)} complain. A text may do both.`;
  const how = `Net is the share of a ${noun}'s texts that praise it, less the share that complain. Choose a ${noun} to see it alone.`;
  const view = sentiment.about
    ? card(`${SIDE_NAMES[sentiment.about]} in their own words`, unjudged, list)
    : card(
        "Praise and complaints",
        [overall, how, unjudged].filter(Boolean).join(" "),
        sidesHeading(),
        list,
        sentiment.groups?.length > 0 && sidesBy(scope, `By ${groups.column}`, sentiment.groups),
        sentiment.periods?.length > 0 &&
          sidesBy(scope, `By ${time.every ?? "wave"}`, sentiment.periods),
      );
  view.classList.add("sentiment");
  return view;
}
