// A project's settings: which columns, and which job.

import { query } from "./client.js";
import { fill, html } from "./dom.js";
import { LabelsField } from "./labels.js";
import { byId, on, option } from "./page.js";

const job = byId("setup").elements.job;
const textColumns = () =>
  [...byId("text-columns").querySelectorAll(":checked")].map((box) => box.value);

export class Setup {
  #labels = new LabelsField(byId("labels"), { pack: () => byId("pack").value });
  #serverHasModel;
  #file;

  constructor(packs, savedModel) {
    this.#serverHasModel = Boolean(savedModel);
    fill(
      byId("pack"),
      packs.map(({ name, language }) => option(name, `${name} (${language})`)),
    );
    on("setup", "change", () => this.#refresh());
  }

  /** Show the form with the project's settings and labels, or those of a start that failed. */
  open(file) {
    this.#file = file;
    const last = file.draft ?? file.started;
    const settings = last?.settings ?? file.suggested;
    this.#offerColumns(settings);
    job.value = last?.job ?? "discover";
    const { labels } = file.draft ?? file;
    this.#labels.value = labels.map(({ name, description }) => [name, description]);
    byId("topics").value = settings.topics ?? "";
    byId("allow-other").checked = settings.allow_other;
    byId("multi-label").checked = settings.multi_label;
    byId("email").checked = settings.email;
    byId("sentiment").checked = settings.sentiment;
    byId("question").value = settings.question ?? "";
    byId("ignore").value = settings.ignore?.join(", ") ?? "";
    byId("day-first").value = JSON.stringify(settings.day_first);
    byId("pack").value = settings.knowledge;
    byId("pack").selectedIndex = Math.max(0, byId("pack").selectedIndex);
    fill(byId("usual-model"), this.#usualModel && `Without a file, ${this.#usualModel} is used.`);
    this.#refresh();
    byId("setup").hidden = false;
  }

  /** Take in the edits that were made while the form was open, or Start would take them back. */
  follow(file) {
    const isStarting = file.draft && file.waiting.length > 0; // its labels may yet be refused
    if (byId("setup").hidden || isStarting || !file.has_result) return;
    if (file.revision !== this.#file.revision) this.#labels.rebase(this.#file.labels, file.labels);
    this.#file = file;
  }

  /** The path and the body of the request that starts the chosen job. */
  request() {
    const columns = {
      text_columns: textColumns(),
      time_column: byId("time-column").value || null,
      group_column: byId("group-column").value || null,
      checked_column: byId("checked-column").value || null,
      day_first: JSON.parse(byId("day-first").value),
      sentiment: byId("sentiment").checked,
      question: byId("question").value.trim() || null,
    };
    if (!columns.text_columns.length) throw new Error("Choose the columns that have the texts.");
    if (job.value === "apply") return this.#toApply(columns);
    const shared = {
      ...columns,
      knowledge: byId("pack").value,
      ignore: byId("ignore").value.match(/[^,\s][^,]*/g) ?? [],
      email: byId("email").checked,
    };
    if (job.value === "classify") return this.#toClassify(shared);
    return ["discover", { ...shared, topics: byId("topics").valueAsNumber || null }];
  }

  get #hasOwnModel() {
    return this.#file.started?.job === "apply";
  }

  get #usualModel() {
    return this.#hasOwnModel ? "the same model" : this.#serverHasModel && "the server's model";
  }

  #toApply(columns) {
    const [model] = byId("model").files;
    if (model || this.#hasOwnModel) return [`model?${query(columns)}`, model ?? new Blob()];
    if (this.#serverHasModel) return ["classify", columns];
    throw new Error("Choose the file of a saved model.");
  }

  #toClassify(shared) {
    this.#labels.commit();
    if (!this.#labels.value.length) throw new Error("Add the labels to choose from.");
    const own = {
      labels: Object.fromEntries(this.#labels.value),
      as_listed: true, // the form showed the labels as the edits left them
      allow_other: byId("allow-other").checked,
      multi_label: byId("multi-label").checked,
    };
    return ["classify", { ...shared, ...own }];
  }

  #offerColumns({ text_columns, time_column, group_column, checked_column }) {
    const { columns, suggested } = this.#file;
    const texts = text_columns.length ? text_columns : suggested.text_columns;
    const choice = (value) => {
      const box = html("input", { type: "checkbox", value, checked: texts.includes(value) });
      return html("label", { class: "choice" }, box, value);
    };
    const offer = (id, chosen) => {
      const options = columns.map((name) => option(name, name));
      fill(byId(id), option("", "None"), options).value = chosen ?? "";
    };
    fill(byId("text-columns"), columns.map(choice));
    offer("time-column", time_column);
    offer("group-column", group_column);
    offer("checked-column", checked_column);
  }

  #refresh() {
    for (const part of byId("setup").querySelectorAll("[data-jobs]"))
      part.hidden = !part.dataset.jobs.includes(job.value);
    byId("asked").hidden = !byId("sentiment").checked;
    const { columns, first_rows } = this.#file;
    const chosen = textColumns();
    const cell = (tag) => (text, at) =>
      html(tag, { class: chosen.includes(columns[at]) ? "clipped chosen" : "clipped" }, text);
    const line = (tag) => (cells) => html("tr", {}, cells.map(cell(tag)));
    fill(byId("preview"), html("table", {}, line("th")(columns), first_rows.map(line("td"))));
  }
}
