// What the app adds to the report's views: rename, merge, and correct a text.

import { ask, byId } from "./client.js";
import { counted, fill, html } from "./dom.js";

const corrections = new Map(); // from a row to its topic's name, until the next refit

function showWaiting() {
  byId("waiting").hidden = !corrections.size;
  fill(byId("corrected"), `${counted(corrections.size, "correction")} to learn from`);
}

export const waitingCorrections = () => Object.fromEntries(corrections);

export function dropCorrections() {
  corrections.clear();
  showWaiting();
}

function moveCorrections(oldNames, name) {
  for (const [row, old] of corrections) if (oldNames.includes(old)) corrections.set(row, name);
}

/** `run(job, request)` gives the new view, or nothing if the job failed. */
export function editingTools({ topics, noun }, run) {
  const options = (some) => some.map(({ id, name }) => html("option", { value: id }, name));
  const withId = (id, among = topics) => among.find((topic) => `${topic.id}` === `${id}`);

  async function rename(topic) {
    const field = html("input", { value: topic.name, required: true, maxlength: 200 });
    const name = (await ask(`A new name for “${topic.name}”`, field, "Rename"))?.trim();
    if (name && (await run("rename", { topic: topic.id, name })))
      moveCorrections([topic.name], name);
  }

  async function merge(topic) {
    const field = html("select", {}, options(topics.filter((other) => other !== topic)));
    const target = withId(await ask(`Merge “${topic.name}” into`, field, "Merge"));
    const view = target && (await run("merge", { topics: [target.id, topic.id] }));
    // A discovered topic keeps its id and may get a new name; a label keeps its name.
    if (view)
      moveCorrections(
        [topic.name, target.name],
        noun === "topic" ? withId(target.id, view.topics).name : target.name,
      );
  }

  function textTools(entry) {
    if (!entry.text) return null;
    const onchange = () => {
      if (choice.value) corrections.set(entry.row, withId(choice.value).name);
      else corrections.delete(entry.row);
      showWaiting();
      hint.hidden = !choice.value;
    };
    const choice = html(
      "select",
      { id: "correction", onchange },
      html("option", { value: "" }, "Leave it to the model"),
      options(topics),
    );
    choice.value = topics.find(({ name }) => name === corrections.get(entry.row))?.id ?? "";
    const hint = html(
      "span",
      { class: "quiet small", hidden: !choice.value },
      "Noted. Correct a few more, then close this and refit.",
    );
    return html(
      "div",
      { class: "notice row correction" },
      html("label", { for: "correction" }, `The right ${noun}`),
      choice,
      hint,
    );
  }

  const topicTools = (topic) => [
    html("button", { class: "slim", onclick: () => rename(topic) }, "Rename"),
    topics.length > 1 && html("button", { class: "slim", onclick: () => merge(topic) }, "Merge"),
  ];
  return { topicTools, textTools };
}

byId("discard").addEventListener("click", dropCorrections);
addEventListener("beforeunload", (event) => corrections.size && event.preventDefault());
