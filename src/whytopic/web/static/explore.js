// The Explore page: upload a file, run a job on it, edit the result and download it.

import { byId, call, reworded, send, succeeded } from "./client.js";
import { dashboard, summaryOf } from "./dashboard.js";
import { counted, fill, html } from "./dom.js";
import { dropCorrections, editingTools, waitingCorrections } from "./editing.js";
import { chosenJob, offerColumns, offerPacks } from "./setup.js";

const POLL_MILLISECONDS = 200;
const KEEP_OPEN_MILLISECONDS = 60_000;
const welcome = byId("title").textContent;
let file = null; // as the server last described it
let isWorking = false;

const address = (rest = "") => `/api/files/${file.id}${rest}`;

/** Run one piece of work at a time, with the progress bar; an error is shown, not thrown. */
async function working(stage, work) {
  if (isWorking) return;
  isWorking = true;
  fill(byId("problem"));
  showProgress({ stage });
  try {
    return await work();
  } catch (error) {
    if (error.status === 404) showFile(null);
    fill(byId("problem"), error.message);
    if (byId("result").hidden) scrollTo(0, document.body.scrollHeight); // or it covers the form
  } finally {
    isWorking = false;
    byId("working").hidden = true;
  }
}

function showProgress({ stage, share, state }) {
  if (byId("stage").textContent !== stage) fill(byId("stage"), stage);
  if (share == null) byId("progress").removeAttribute("value");
  else byId("progress").value = share;
  byId("stop").hidden = state !== "running";
  byId("working").hidden = false;
}

function showFile(opened) {
  file = opened;
  if (file) sessionStorage.setItem("file", file.id);
  else sessionStorage.removeItem("file");
  fill(byId("title"), file?.name ?? welcome);
  fill(
    byId("summary"),
    file
      ? `${counted(file.rows, "row")}.`
      : "Find their topics, or sort them under your own labels.",
  );
  byId("upload").hidden = Boolean(file);
  byId("setup").hidden = byId("file-actions").hidden = !file;
  for (const id of ["change", "notes", "result", "downloads"]) byId(id).hidden = true;
  dropCorrections();
  if (file) offerColumns(file);
}

async function showResult() {
  const view = await call("GET", address("/view"));
  const explain = (entry) => call("GET", address(`/rows/${entry.row}`));
  fill(byId("result"), dashboard(view, { explain, ...editingTools(view, run) }));
  fill(byId("summary"), summaryOf(view));
  const notes = file.job.warnings.map((warning) =>
    html("p", { class: "notice" }, reworded(warning)),
  );
  fill(byId("notes"), notes).hidden = !notes.length;
  byId("setup").hidden = true;
  for (const id of ["change", "result", "downloads"]) byId(id).hidden = false;
  byId("title").focus();
  return view;
}

async function jobEnded() {
  while (file.job?.state === "running") {
    showProgress(file.job);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    file = await call("GET", address());
  }
}

function run(job, request) {
  return working("Starting", async () => {
    file = await call("POST", address(`/${job}`), request);
    await jobEnded();
    if (file.job.error) throw new Error(reworded(file.job.error));
    return showResult();
  });
}

function upload(chosen) {
  if (!chosen || file) return;
  const given = [...new FormData(byId("upload"))].filter(([, value]) => value);
  const query = new URLSearchParams([["name", chosen.name], ...given]);
  working("Reading the file", async () => {
    showFile(await call("POST", `/api/files?${query}`, chosen));
    byId("title").focus();
  }).then(() => (byId("file").value = ""));
}

function download(name) {
  working("Writing the file", async () => {
    const response = await succeeded(await send("GET", address(`/download/${name}`)));
    const href = URL.createObjectURL(await response.blob());
    html("a", { href, download: `${file.name.replace(/\.\w+(\.gz)?$/, "")}-${name}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_OPEN_MILLISECONDS);
  });
}

const on = (id, event, listener) => byId(id).addEventListener(event, listener);
on("file", "change", ({ target }) => upload(target.files[0]));
on("upload", "submit", (event) => event.preventDefault());
on("setup", "submit", async (event) => {
  event.preventDefault();
  const job = chosenJob();
  if (!job) fill(byId("problem"), "Add the labels to choose from.");
  else if (await run(...job)) dropCorrections();
});
on(
  "refit",
  "click",
  async () => (await run("refit", { corrections: waitingCorrections() })) && dropCorrections(),
);
on("stop", "click", () => send("DELETE", address("/job")));
on("change", "click", () => (byId("setup").hidden = !byId("setup").hidden));
on("downloads", "click", ({ target }) => target.value && download(target.value));
on("close", "click", () => {
  if (file.has_result && !confirm("Close this file? What you have not downloaded is lost.")) return;
  working("Closing the file", async () => showFile(await call("DELETE", address())));
});
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault(); // or the browser would leave the page to show the file
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") upload(event.dataTransfer.files[0]);
  });
}
setInterval(() => file && send("GET", address()).catch(() => {}), KEEP_OPEN_MILLISECONDS);

working("Starting", async () => {
  offerPacks(await call("GET", "/api/packs"));
  const earlier = sessionStorage.getItem("file"); // a reload loses nothing
  showFile(earlier && (await call("GET", `/api/files/${earlier}`)));
  if (file) await jobEnded();
  if (file?.has_result) await showResult();
});
