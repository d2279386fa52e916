// The controls that give a text its right labels: one, several or none.

import { fill, html } from "./dom.js";
import { option } from "./page.js";

const [MODEL, NONE] = ["", "none"];

/** Gives the controls for an entry of the view, which they keep up to date. */
export function correctionTools(project, { noun }) {
  const nameOf = (id) => project.state.labels.find((label) => label.id === id)?.name;
  const options = (without) =>
    project.state.labels
      .filter(({ id }) => !without.includes(id))
      .map((it) => option(it.id, it.name));

  return (entry) => {
    const status = html("span", { class: "small", role: "status" });
    const chips = html("ul", { class: "chips row" });
    const right = html("select", { id: "correction", onchange: () => save(chosen()) });
    const also = html("select", {
      "aria-label": `Add another ${noun}`,
      onchange: () => save([...entry.topics, Number(also.value)]),
    });

    function chosen() {
      if (right.value === MODEL) return null;
      return right.value === NONE ? [] : [Number(right.value)];
    }

    async function save(topics) {
      fill(status, "Saving…");
      try {
        await project.edit("correct", { rows: { [entry.row]: topics } });
        entry.modelTopics ??= entry.known ? [] : entry.topics;
        Object.assign(entry, { topics: topics ?? entry.modelTopics, known: Boolean(topics) });
        fill(status, "Saved.");
      } catch (error) {
        fill(status, html("b", { class: "failure" }, `Not saved. ${error.message}`));
      }
      draw();
    }

    function chip(id) {
      const onclick = () => save(entry.topics.filter((other) => other !== id));
      const remove = { class: "bare", "aria-label": `Remove ${nameOf(id)}`, onclick };
      return html("li", {}, html("span", {}, nameOf(id)), html("button", remove, "×"));
    }

    function draw() {
      fill(
        right,
        option(MODEL, "Leave it to the model"),
        option(NONE, "None of these"),
        options([]),
      );
      right.value = entry.known ? (entry.topics[0] ?? NONE) : MODEL;
      fill(also, option("", "Add another…"), options(entry.topics)).hidden = !entry.topics.length;
      fill(chips, entry.topics.length > 1 && entry.topics.map(chip));
    }

    draw();
    const title = html("label", { for: "correction" }, `The right ${noun}`);
    return html("div", { class: "notice row correction" }, title, right, also, chips, status);
  };
}
