// The start page of Explore: make a project of a file, or open or delete one.

import { call, query, suggestions } from "./client.js";
import { count, counted, fill, html } from "./dom.js";
import { ask, byId, on, reporting, when } from "./page.js";

const addressOf = (id) => `/project?id=${id}`;
const sizeOf = (bytes) => `${count(Math.max(0.1, Math.round(bytes / 1e5) / 10))} MB`;
let refused = null; // the file whose upload failed, to try again with other settings

const upload = reporting(async (file) => {
  if (!file || !byId("working").hidden) return;
  const parsing = query({ name: file.name, ...Object.fromEntries(new FormData(byId("upload"))) });
  byId("working").hidden = false;
  fill(byId("choices"));
  try {
    location.assign(addressOf((await call("POST", `/api/files?${parsing}`, file)).id));
  } catch (error) {
    refused = file;
    byId("parsing").open = true;
    byId("again").hidden = false;
    fill(byId("choices"), suggestions(error.cause ?? "").map(choiceView));
    throw error;
  } finally {
    byId("working").hidden = true;
    byId("file").value = "";
  }
});

/** A button that reads the refused file again with a setting that the server suggested. */
function choiceView([name, value]) {
  const field = byId("upload").elements[name];
  if (!field) return null;
  const onclick = () => {
    field.value = value;
    upload(refused);
  };
  return html("button", { type: "button", onclick }, `${field.labels[0].textContent}: ${value}`);
}

const showProjects = reporting(async () => {
  const projects = await call("GET", "/api/files");
  fill(byId("projects"), projects.map(projectView)).parentElement.hidden = !projects.length;
});

function projectView({ id, name, changed, rows, edits, bytes, problem }) {
  const facts = problem ?? `${counted(rows, "row")} · ${counted(edits, "edit")}`;
  const onclick = async () => {
    const warning = html("p", {}, `Delete “${name}” and all your edits? This cannot be undone.`);
    if (await ask("Delete", warning, () => call("DELETE", `/api/files/${id}`))) showProjects();
  };
  return html(
    "li",
    {},
    html(
      "div",
      {},
      problem ? name : html("a", { href: addressOf(id) }, name),
      html("p", { class: "quiet small" }, `${when(changed)} · ${facts} · ${sizeOf(bytes)}`),
    ),
    html("button", { class: "slim", "aria-label": `Delete ${name}`, onclick }, "Delete"),
  );
}

on("file", "change", ({ target }) => upload(target.files[0]));
on("upload", "submit", (event) => {
  event.preventDefault();
  upload(refused);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault(); // or the browser would leave the page to show the file
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") upload(event.dataTransfer.files[0]);
  });
}
addEventListener("pageshow", showProjects); // also after Back, which may not load the page anew
