// The form between the upload and the result: which columns, and which job.

import { byId } from "./client.js";
import { fill, html } from "./dom.js";
import { LabelsField } from "./labels.js";

const labels = new LabelsField(byId("labels"), { labels: [], pack: () => byId("pack").value });
let file;

function refresh() {
  byId("for-discover").hidden = !byId("discover").checked;
  byId("for-classify").hidden = byId("discover").checked;
  const isChosen = (at) => file.columns[at] === byId("text-column").value;
  const line = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell, at) =>
        html(tag, { class: isChosen(at) ? "clipped chosen" : "clipped" }, cell),
      ),
    );
  fill(
    byId("preview"),
    html(
      "table",
      {},
      line("th", file.columns),
      file.first_rows.map((row) => line("td", row)),
    ),
  );
}

export function offerPacks(packs) {
  fill(
    byId("pack"),
    packs.map(({ name, language }) => html("option", { value: name }, `${name} (${language})`)),
  );
}

export function offerColumns(opened) {
  file = opened;
  const offer = (id, none, suggested) => {
    const options = file.columns.map((name) => html("option", { value: name }, name));
    fill(byId(id), html("option", { value: "" }, none), options).value = suggested ?? "";
  };
  offer("text-column", "Choose a column", file.suggested.text_columns[0]);
  offer("time-column", "None", file.suggested.time_column);
  offer("group-column", "None", file.suggested.group_column);
  refresh();
}

/** The job's name and its request; null if it lacks labels. */
export function chosenJob() {
  const shared = {
    text_columns: [byId("text-column").value],
    time_column: byId("time-column").value || null,
    group_column: byId("group-column").value || null,
    day_first: JSON.parse(byId("day-first").value),
    knowledge: byId("pack").value,
    ignore: byId("ignore")
      .value.split(",")
      .map((word) => word.trim())
      .filter(Boolean),
    email: byId("email").checked,
  };
  if (byId("discover").checked)
    return ["discover", { ...shared, topics: byId("topics").valueAsNumber || null }];
  labels.commit();
  if (!Object.keys(labels.value).length) return null;
  const modes = {
    allow_other: byId("allow-other").checked,
    multi_label: byId("multi-label").checked,
  };
  return ["classify", { ...shared, ...modes, labels: labels.value }];
}

byId("setup").addEventListener("change", refresh);
