// One explanation: the text with its highlights, the graph of paths, and the sentences.

import { html, percent } from "./dom.js";
import { graphView } from "./graph.js";

const TERMS_SHOWN = 8;
const isNamed = (item, rank) => rank < TERMS_SHOWN && item.contribution > 0 && !item.minor;
const FAINTEST = 0.06; // of the strongest term; below this, marks would cover the whole text

const signed = (amount) => `${amount < 0 ? "−" : "+"}${figure(Math.abs(amount))}`;
const figure = (amount) =>
  Math.abs(amount) >= 0.01 || !amount ? amount.toFixed(2) : amount.toPrecision(1);

function passage({ text, evidence, passages = [] }) {
  const characters = [...text]; // spans count code points, and a string's indexes do not
  const strongest = evidence.reduce((most, item) => Math.max(most, Math.abs(item.contribution)), 0);
  const spans = evidence
    .filter(
      (item, rank) => isNamed(item, rank) || Math.abs(item.contribution) >= FAINTEST * strongest,
    )
    .flatMap((item) => item.spans.map(([start, end]) => ({ start, end, item })))
    .sort((a, b) => Math.abs(a.item.contribution) - Math.abs(b.item.contribution));
  // A bigram overlaps its words, so each character is marked for the strongest term that has it.
  const strongestAt = [];
  for (const span of spans) for (let at = span.start; at < span.end; at++) strongestAt[at] = span;
  const marked = [];
  strongestAt.forEach((span, at) => {
    if (strongestAt[at - 1] === span) marked.at(-1).end = at + 1;
    else marked.push({ start: at, end: at + 1, item: span.item });
  });
  const parts = [];
  let place = 0;
  /** The text between two marks, fainter outside the passages that the score comes from. */
  function plain(from, to) {
    const slice = (start, end) =>
      characters.slice(Math.max(start, from), Math.min(end, to)).join("");
    const faint = (words) => words && html("span", { class: "unused" }, words);
    if (!passages.length) return slice(from, to);
    const used = passages.map(([start, end], at) => [
      faint(slice(passages[at - 1]?.[1] ?? 0, start)),
      slice(start, end),
    ]);
    return [used, faint(slice(passages.at(-1)[1], to))];
  }
  for (const { start, end, item } of marked) {
    const settings = {
      class: item.contribution < 0 && "against",
      title: `${item.term} ${signed(item.contribution)}`,
      "data-term": item.term,
      "--strength": Math.abs(item.contribution) / strongest,
    };
    parts.push(plain(place, start));
    parts.push(html("mark", settings, characters.slice(start, end).join("")));
    place = end;
  }
  parts.push(plain(place, characters.length));
  const legend = "The stronger a word's colour, the more it counts. A dotted one counts against.";
  return [
    html("p", { class: "passage scrolling", dir: "auto" }, parts),
    passages.length > 0 &&
      html("p", { class: "quiet small" }, "The score comes from the passages that are not faint."),
    marked.some(({ item }) => item.contribution < 0) && html("p", { class: "quiet small" }, legend),
  ];
}

const line = (amount, words, term) =>
  html(
    "li",
    { "data-term": term },
    html("span", { class: "number" }, amount),
    html("span", {}, words),
  );
const withBoldTerms = (sentence) =>
  sentence.split(/\[(.*?)\]/).map((part, at) => (at % 2 ? html("b", {}, part) : part));

export const reasonLine = ({ contribution, sentence, term }) =>
  line(signed(contribution), withBoldTerms(sentence), term);

function reasons(why, shown) {
  const rest = shown.reduce((left, item) => left - item.contribution, why.score);
  const sureness =
    why.label &&
    why.confidence != null &&
    !why.against &&
    ` Turned into a probability, it gives “${percent(why.confidence)} sure”.`;
  return html(
    "ol",
    { class: "reasons" },
    shown.map(reasonLine),
    Math.abs(rest) > 1e-6 && line(signed(rest), "The baseline and the other words."),
    line(figure(why.score).replace("-", "−"), [html("b", {}, "The score."), sureness]),
  );
}

/** Pointing at a term in one view shows it in the others. */
function pointAt({ currentTarget, target }) {
  const term = target.closest("[data-term]")?.dataset.term;
  for (const element of currentTarget.querySelectorAll("[data-term]")) {
    element.classList.toggle("pointed", element.dataset.term === term);
  }
}

export function whyView(why) {
  const shown = why.evidence.filter(isNamed);
  const part = (title, content) =>
    html("section", { class: "stack tight" }, html("h3", {}, title), content);
  const isMute = !why.evidence.length && !why.score;
  const nothing = isMute ? "This text has no word that counts." : "No word speaks for this label.";
  return html(
    "div",
    { class: "why stack", onpointerover: pointAt, onpointerleave: pointAt },
    why.note && html("p", { class: "notice" }, why.note),
    passage(why),
    !shown.length && !why.note && html("p", { class: "quiet" }, nothing),
    shown.length > 0 && [
      part(
        "How the words lead there",
        graphView(why.label ?? why.nearest ?? "none of the labels", shown),
      ),
      part("How the score adds up", reasons(why, shown)),
    ],
  );
}
