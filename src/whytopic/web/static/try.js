// The Try page: one text against some labels, explained as the user types.

import { call, latestOnly } from "./client.js";
import { comparisonView } from "./comparison.js";
import { fill, html, meter, percent } from "./dom.js";
import { byId, reporting } from "./page.js";
import { passagesView } from "./passages.js";
import { Question } from "./question.js";
import { whyView } from "./why.js";

const PLACES = 12;
const WORDS_SHOWN = 12;
const MEANINGS_SHOWN = 12;
let question, savedModel;

async function explain(signal) {
  const { text, settings, chosen } = question;
  const post = (path, more) => call("POST", `/api/${path}`, { ...settings, ...more }, signal);
  const lacksLabels = settings.labels && !Object.keys(settings.labels).length;
  if (lacksLabels || !text.trim()) {
    byId("answer").hidden = true;
    const hint = lacksLabels ? "Add some labels to choose from." : "Write or paste a text.";
    return tell({ hint });
  }
  try {
    const why = await post("explain", { text, label: chosen, top: PLACES });
    const described = labelsToDescribe(why, settings).map((label) => post("describe", { label }));
    const meanings = await Promise.all(described);
    tell({ hint: why.warning });
    showScores(why);
    showWhy(why, (against) => post("explain", { text, label: why.label, against }));
    fill(byId("meanings"), meanings.map(meaningView)).parentElement.hidden = !meanings.length;
    byId("answer").hidden = false;
  } catch (error) {
    if (!signal.aborted) tell({ problem: error.message });
  }
}

/** The label that is explained, and those that the user described last. */
function labelsToDescribe(why, { labels }) {
  if (!labels && savedModel.kind === "TopicModel") return [];
  const described = Object.keys(labels ?? {}).filter((name) => labels[name]);
  return [...new Set([why.label, ...described.slice(-MEANINGS_SHOWN)])].filter(Boolean);
}

function tell({ problem, hint }) {
  fill(byId("problem"), problem);
  fill(byId("hint"), hint);
  byId("answer").classList.toggle("stale", Boolean(problem));
}

function showScores(why) {
  const hadFocus = byId("scores").contains(document.activeElement);
  const place = ({ label, score }) => {
    const button = html(
      "button",
      { class: "bare", "aria-pressed": `${label === why.label}` },
      html("span", {}, label),
      meter(score),
      html("span", { class: "number" }, percent(score)),
    );
    button.addEventListener("click", () => question.choose(label));
    return html("li", {}, button);
  };
  fill(byId("scores"), why.ranking.map(place)).parentElement.hidden = !why.ranking.length;
  if (hadFocus) byId("scores").querySelector("[aria-pressed=true]")?.focus();
}

function showWhy(why, compare) {
  const isBest = !question.chosen || question.chosen === why.ranking[0]?.label;
  const verdict = `${isBest ? "Why" : "The case for"} ${why.label}`;
  fill(byId("verdict"), why.label ? verdict : "No label applies");
  const others = why.ranking.map(({ label }) => [label, label]).filter(([it]) => it !== why.label);
  const choice = { chosen: question.against, onChoose: (label) => question.compareWith(label) };
  const comparison = why.label && comparisonView(others, compare, choice);
  fill(byId("why"), whyView(why), comparison, passagesView(why));
}

function meaningView({ label, terms, senses, words, unknown }) {
  const line = (start, items) => items.length > 0 && html("p", {}, `${start} ${items.join(", ")}.`);
  const notUnderstood = ([word, close]) =>
    html(
      "p",
      { class: "notice problem" },
      `The word “${word}” was not understood, so it matches only itself.`,
      close.length > 0 && ` Close spellings: ${close.join(", ")}.`,
    );
  return html(
    "li",
    { class: "stack tight" },
    html("h3", {}, label),
    Object.entries(unknown).map(notUnderstood),
    html(
      "div",
      { class: "small" },
      line("Read as", terms),
      line("In the sense of", senses),
      line("In any text, these words speak most for it:", words.slice(0, WORDS_SHOWN)),
    ),
  );
}

reporting(async () => {
  const packs = await call("GET", "/api/packs");
  savedModel = await call("GET", "/api/model");
  question = new Question(packs, Boolean(savedModel), latestOnly(90, explain));
})();
