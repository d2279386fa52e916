// The forms that add, rename, describe and merge labels. `edit(path, body)` saves a change,
// and resolves to its id if it waits for a fit.

import { html } from "./dom.js";
import { ask, field, option } from "./page.js";

const nameInput = (value) => html("input", { value, required: true, maxlength: 200 });
const descriptionInput = (value) =>
  html("input", { value, maxlength: 2000, placeholder: "return, refund, exchange" });

/** A form's `submit`, which keeps it open until the fit has understood the words, or refused them. */
const fitting = (project, save) => async (onSaved) => {
  const id = await save();
  onSaved("Saved. Sorting the texts…");
  await project.verdictOn(id);
};

export function askForLabel(project, edit) {
  const [name, words] = [nameInput(""), descriptionInput("")];
  const fields = [field("Its name", name), field("Words that describe it, if need be", words)];
  const save = () => edit("add", { name: name.value, description: words.value });
  ask("Add", fields, fitting(project, save));
}

export function askForName(project) {
  const input = nameInput(project.state.name);
  ask("Rename", field("A new name for this project", input), () => project.rename(input.value));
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
    const save = () => edit("describe", { topic: id, description: input.value });
    ask("Describe", field(`Words that describe “${name}”`, input), fitting(project, save));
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
