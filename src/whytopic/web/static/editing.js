// The forms that add, rename, describe and merge labels. `edit(path, body)` saves a change.

import { html } from "./dom.js";
import { ask, field, option } from "./page.js";

const nameInput = (value) => html("input", { value, required: true, maxlength: 200 });
const descriptionInput = (value) =>
  html("input", { value, maxlength: 2000, placeholder: "return, refund, exchange" });

export function askForLabel(edit) {
  const [name, words] = [nameInput(""), descriptionInput("")];
  const fields = [field("Its name", name), field("Words that describe it, if need be", words)];
  ask("Add", fields, () => edit("add", { name: name.value, description: words.value }));
}

/** Gives the buttons for a topic of the view. */
export function topicTools(project, { topics }, edit) {
  function rename({ id, name }) {
    const input = nameInput(name);
    ask("Rename", field(`A new name for “${name}”`, input), () =>
      edit("rename", { topic: id, name: input.value }),
    );
  }

  function describe({ id, name }) {
    const input = descriptionInput(project.state.labels.find((it) => it.id === id)?.description);
    ask("Describe", field(`Words that describe “${name}”`, input), () =>
      edit("describe", { topic: id, description: input.value }),
    );
  }

  function merge({ id, name }) {
    const others = project.state.labels.filter((other) => other.id !== id);
    const target = html(
      "select",
      {},
      others.map((other) => option(other.id, other.name)),
    );
    ask("Merge", field(`Merge “${name}” into`, target), () =>
      edit("merge", { topics: [Number(target.value), id] }),
    );
  }

  return (topic) => {
    const button = (text, act) =>
      html("button", { class: "slim", onclick: () => act(topic) }, text);
    return [
      button("Rename", rename),
      button("Describe", describe),
      topics.length > 1 && button("Merge", merge),
    ];
  };
}
