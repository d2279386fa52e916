// The Try page: one text against some labels, explained as the user types.

import { byId, call, latestOnly } from "./client.js";
import { fill, html, meter, percent } from "./dom.js";
import { LabelsField } from "./labels.js";
import { whyView } from "./why.js";

const PLACES = 12;
const refresh = latestOnly(90, explain);
const labels = new LabelsField(byId("labels"), {
  labels: ["space", "sport", "politics", "business", "health"],
  pack: () => byId("pack").value,
  onChange: startAfresh,
});
let packs = [];
let chosen = null; // the label to explain, where it is not simply the best
let hasMeanings = true;

function startAfresh() {
  chosen = null;
  refresh();
}

function settings() {
  if (byId("saved").checked) return {};
  return {
    labels: labels.value,
    knowledge: byId("pack").value,
    method: byId("method").value,
    without: switchedOff(),
    allow_other: byId("allow-other").checked,
    multi_label: byId("multi-label").checked,
  };
}

function switchedOff() {
  return [...byId("relations").querySelectorAll("input:not(:checked)")].map((box) => box.value);
}

async function explain(signal) {
  const [text, asked] = [byId("text").value, settings()];
  const lacksLabels = asked.labels && !Object.keys(asked.labels).length;
  if (lacksLabels || !text.trim()) {
    byId("answer").hidden = true;
    return tell({
      hint: lacksLabels ? "Add some labels to choose from." : "Write or paste a text.",
    });
  }
  try {
    const why = await call(
      "POST",
      "/api/explain",
      { ...asked, text, label: chosen, top: PLACES },
      signal,
    );
    const canDescribe = why.label && (asked.labels || hasMeanings);
    const meaning =
      canDescribe && (await call("POST", "/api/describe", { ...asked, label: why.label }, signal));
    tell({ hint: why.warning });
    show(why, meaning);
  } catch (error) {
    if (!signal.aborted) tell({ problem: error.message });
  }
}

function tell({ problem, hint }) {
  fill(byId("problem"), problem);
  fill(byId("hint"), hint);
  byId("answer").classList.toggle("stale", Boolean(problem));
}

function show(why, meaning) {
  const hadFocus = byId("scores").contains(document.activeElement);
  const place = ({ label, score }) => {
    const onclick = () => {
      chosen = label;
      refresh();
    };
    const name = html("span", { class: "clipped" }, label);
    const figure = html("span", { class: "number" }, percent(score));
    const pressed = `${label === why.label}`;
    return html(
      "li",
      {},
      html(
        "button",
        { class: "bare", "aria-pressed": pressed, onclick },
        name,
        meter(score),
        figure,
      ),
    );
  };
  fill(byId("scores"), why.ranking.map(place)).parentElement.hidden = !why.ranking.length;
  if (hadFocus) byId("scores").querySelector("[aria-pressed=true]")?.focus();
  const isBest = !chosen || chosen === why.ranking[0]?.label;
  fill(
    byId("verdict"),
    !why.label ? "No label applies" : `${isBest ? "Why" : "The case for"} ${why.label}`,
  );
  fill(byId("why"), whyView(why));
  const words = meaning?.words?.slice(0, 12).join(", ");
  fill(
    byId("meaning"),
    words && `In any text, these words speak most for ${meaning.label}: ${words}.`,
  );
  byId("answer").hidden = false;
}

function showPack() {
  const pack = packs.find(({ name }) => name === byId("pack").value);
  const choice = ([value, phrase]) =>
    html(
      "label",
      { class: "choice", title: value },
      html("input", { type: "checkbox", value, checked: true }),
      phrase,
    );
  fill(byId("relations"), Object.entries(pack.relations).map(choice));
  fill(byId("credits"), `The pack “${pack.name}” draws on: ${pack.credits.join("; ")}.`);
}

function onInput({ target }) {
  if (target === labels.input) return;
  if (target.id === "pack") showPack();
  const off = switchedOff().length;
  fill(byId("switched-off"), off > 0 && `(${off} off)`);
  byId("settings").hidden = byId("saved").checked;
  if (byId("relations").contains(target)) refresh();
  else startAfresh();
}

try {
  packs = await call("GET", "/api/packs");
  const saved = await call("GET", "/api/model");
  hasMeanings = saved?.kind !== "TopicModel";
  byId("saved-choice").hidden = !saved;
  byId("saved").checked = byId("settings").hidden = Boolean(saved);
  fill(
    byId("pack"),
    packs.map(({ name, language }) => html("option", { value: name }, `${name} (${language})`)),
  );
  showPack();
  byId("question").addEventListener("input", onInput);
  byId("question").addEventListener("submit", (event) => event.preventDefault());
  refresh();
} catch (error) {
  tell({ problem: error.message });
}
