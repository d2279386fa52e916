// The controls that give a text its right labels: one, several or none.

import { fill, html } from "./dom.js";
import { onChoice, option } from "./page.js";

const [MODEL, NONE] = ["", "none"];

/** Gives the controls for an entry of the view, which they keep up to date. */
export function correctionTools(project, { noun, columns }) {
  const nameOf = (id) => project.state.labels.find((label) => label.id === id)?.name;
  const options = (without) =>
    project.state.labels
      .filter(({ id }) => !without.includes(id))
      .map((it) => option(it.id, it.name));

  return (entry) => {
    const status = html("span", { class: "small", role: "status" });
    const chips = html("ul", { class: "chips row" });
    const right = onChoice(html("select", { id: "correction" }), () => save(chosen()));
    const also = onChoice(
      html("select", { "aria-label": `Add another ${noun}` }),
      () => also.value && save([...entry.topics, Number(also.value)]),
    );
    let saved = { topics: entry.topics, known: entry.known };
    let [unanswered, hadSeveral] = [0, false];

    function chosen() {
      if (right.value === MODEL) return null;
      return right.value === NONE ? [] : [Number(right.value)];
    }

    /** The entry changes at once, so that the next choice builds on this one. */
    async function save(topics) {
      entry.modelTopics ??= entry.known ? [] : entry.topics;
      const wanted = { topics: topics ?? entry.modelTopics, known: Boolean(topics) };
      Object.assign(entry, wanted);
      draw();
      fill(status, "Saving…");
      unanswered++;
      const body = { rows: { [entry.row]: topics }, text_columns: columns };
      const error = await project.edit("correct", body).then(
        () => void (saved = wanted),
        (refusal) => refusal,
      );
      if (--unanswered) return;
      fill(status, error ? html("b", { class: "failure" }, `Not saved. ${error.message}`) : "Saved.");
      if (!error) return;
      Object.assign(entry, saved);
      draw();
    }

    function chip(id) {
      const onclick = () => save(entry.topics.filter((other) => other !== id));
      const remove = { class: "bare", "aria-label": `Remove ${nameOf(id)}`, onclick };
      return html("li", {}, html("span", {}, nameOf(id)), html("button", remove, "×"));
    }

    function draw() {
      hadSeveral ||= entry.topics.length > 1; // the last chip stays for a user who is removing them
      fill(
        right,
        option(MODEL, "Leave it to the model"),
        option(NONE, "None of these"),
        options([]),
      );
      right.value = entry.known ? (entry.topics[0] ?? NONE) : MODEL;
      fill(also, option("", "Add another…"), options(entry.topics)).hidden = !entry.topics.length;
      fill(chips, hadSeveral && entry.topics.map(chip));
    }

    draw();
    const title = html("label", { for: "correction" }, `The right ${noun}`);
    return html("div", { class: "notice row correction" }, title, right, also, chips, status);
  };
}
