// The page of one project: start it, edit its result, and download that.

import { call, reworded } from "./client.js";
import { askLanguageModel, openCoding } from "./coding.js";
import { comparisonView } from "./comparison.js";
import { Connection } from "./connection.js";
import { correctionTools } from "./correcting.js";
import { dashboard, summaryOf } from "./dashboard.js";
import { count, counted, fill, html } from "./dom.js";
import { askForLabel, askForName, topicTools } from "./editing.js";
import { showHistory } from "./history.js";
import { sentimentTools } from "./mentions.js";
import { showMoves } from "./moves.js";
import { byId, on, reporting } from "./page.js";
import { passagesView } from "./passages.js";
import { NO_TOPIC } from "./scope.js";
import { Setup } from "./setup.js";

const DOWNLOAD_MILLISECONDS = 60_000;

const project = new Connection(new URLSearchParams(location.search).get("id"));
const follow = reporting(() => project.follow());
const isReading = () => Boolean(byId("result").querySelector("dialog[open]"));
const isCoding = () => Boolean(document.querySelector("dialog.coding"));
let setup, view, openedAt, movesShown;
let [viewRevision, historyRevision] = [null, null];

/** Resolves once the edit is saved. The page then catches up on its own. */
async function edit(path, body) {
  const id = await project.edit(path, body);
  follow();
  return id;
}

function showState() {
  const { name, job, unlearned, has_result } = project.state;
  document.title = `${name} · whytopic`;
  fill(byId("title"), name);
  byId("start").disabled = project.isRunning;
  byId("add").hidden = byId("change").hidden = byId("downloads").hidden = !has_result;
  byId("teach").hidden = byId("spot-check").hidden = !has_result;
  byId("ask").hidden = !has_result || !project.state.llm;
  byId("ask").disabled = project.isRunning;
  byId("waiting").hidden = !unlearned || !has_result;
  fill(byId("unlearned"), `${counted(unlearned, "correction")} to learn from`);
  setup.follow(project.state);
  showLevels(project.state.started ?? { levels: [] });
  showProgress(project.isRunning && job);
  if (historyRevision !== project.state.revision && !isCoding()) loadHistory().catch(showProblem);
}

function showLevels({ levels, level }) {
  for (const [id, step] of Object.entries({ broader: -1, finer: 1 })) {
    const next = levels[levels.indexOf(level) + step];
    const title = next ? `About ${counted(next, "topic")}` : "The texts have no such level";
    Object.assign(byId(id), {
      hidden: !levels.length,
      disabled: !next || project.isRunning,
      title,
    });
  }
}

function showProgress(job) {
  byId("working").hidden = !job;
  if (!job) return;
  if (byId("stage").textContent !== job.stage) fill(byId("stage"), job.stage);
  if (job.share == null) byId("progress").removeAttribute("value");
  else byId("progress").value = job.share;
  byId("stop").hidden = job.state !== "running";
}

function showProblem(error) {
  if (!byId("problem").textContent) fill(byId("problem"), error.message);
}

async function loadHistory() {
  const revision = (historyRevision = project.state.revision);
  const edits = await project.get("edits");
  const showMovesOf = async (id) => showMoves(await project.get("moves", { edit: id }), true);
  const actions = { edit: reporting(edit), showMoves: reporting(showMovesOf) };
  if (revision === historyRevision) showHistory(edits, view, actions);
}

/** An earlier result may be past making again, which is no fault of the present one. */
async function loadMoves() {
  const moves = project.state.has_result && (await project.get("moves").catch(() => null));
  if (!moves) byId("moves").hidden = true;
  else if (moves.edit !== movesShown) showMoves(moves);
  movesShown = moves?.edit;
}

/** A text that is being read stays open: the result is drawn when it is closed. */
async function showResult() {
  const { revision, has_result, rows, started, suggested } = project.state;
  if (!has_result) {
    fill(byId("summary"), `${counted(rows, "row")}.`);
    if (byId("setup").hidden) setup.open(project.state);
  } else if (revision !== viewRevision && !isReading()) {
    const loaded = await project.get("view");
    if (revision !== project.state.revision || isReading()) return;
    const { text_columns } = started.settings.text_columns.length ? started.settings : suggested;
    [view, viewRevision] = [{ ...loaded, columns: text_columns }, revision];
    drawView();
  }
  byId("result").hidden = !has_result;
  showNotes();
  await loadHistory();
  openedAt ??= revision;
  if (revision !== openedAt && !isReading()) await loadMoves();
}

function drawView() {
  const explain = ({ row }, topic, against) =>
    project.get(`rows/${row}`, topic === NO_TOPIC ? {} : { topic, against });
  const correction = correctionTools(project, view);
  const comparison = (entry, { id }) => {
    const others = view.topics.filter((other) => other.id !== id).map((it) => [it.id, it.name]);
    return id !== NO_TOPIC && comparisonView(others, (against) => explain(entry, id, against));
  };
  const drawn = dashboard(view, {
    explain,
    topicTools: topicTools(project, view, edit),
    textTools: (entry, topic, why) => ({
      above: correction(entry),
      mention: sentimentTools(project, view, entry),
      below: why && [comparison(entry, topic), passagesView(why)],
    }),
  });
  drawn.querySelector("dialog").addEventListener("close", follow);
  replaceKeepingPlace(byId("result"), drawn);
  const skipped = Object.entries(view.skipped).map(([why, size]) => `${why}: ${count(size)}`);
  fill(byId("summary"), summaryOf(view), skipped.length > 0 && ` Not read: ${skipped.join(", ")}.`);
}

/** The reader keeps the search, the chosen topic, the length of the list and the place on the page. */
function replaceKeepingPlace(frame, drawn) {
  const filtersIn = (element) => [...element.querySelectorAll(".filters :is(input, select)")];
  const textsIn = (element) => element.querySelectorAll(".texts > li").length;
  const [values, texts, top] = [
    filtersIn(frame).map(({ value }) => value),
    textsIn(frame),
    scrollY,
  ];
  filtersIn(drawn).forEach((filter, at) => {
    const isOffered = [...(filter.options ?? [])].some((o) => o.value === values[at] && !o.hidden);
    if (!values[at] || (filter.options && !isOffered)) return;
    filter.value = values[at];
    for (const type of ["input", "change"]) filter.dispatchEvent(new Event(type));
  });
  const more = drawn.querySelector(".texts + .more");
  while (textsIn(drawn) < texts && !more.hidden) more.click();
  frame.style.minHeight = `${frame.offsetHeight}px`; // until the charts have drawn themselves
  fill(frame, drawn);
  scrollTo(0, top);
  requestAnimationFrame(() => requestAnimationFrame(() => (frame.style.minHeight = "")));
}

function showNotes() {
  const { job, warnings, set_aside } = project.state;
  const notes = [...new Set([...warnings, ...(job?.warnings ?? [])])].map(reworded);
  if (set_aside)
    notes.push(`${counted(set_aside, "correction")} set aside. History says what brings each back.`);
  const notices = notes.map((note) => html("p", { class: "notice" }, note));
  fill(byId("notes"), notices).hidden = !notes.length;
}

async function start() {
  await project.refresh();
  await project.edit(...setup.request());
  await project.follow();
  byId("setup").hidden = true;
  byId("title").focus();
}

async function download(name) {
  showProgress({ stage: "Writing the file" });
  const file = await project.download(name).finally(showState);
  const href = URL.createObjectURL(file);
  html("a", {
    href,
    download: `${project.state.name.replace(/\.\w+(\.gz)?$/, "")}-${name}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

reporting(async () => {
  setup = new Setup(await call("GET", "/api/packs"), await call("GET", "/api/model"));
  project.addEventListener("state", showState);
  project.addEventListener("settled", () => showResult().catch(showProblem));
  on("setup", "submit", (event) => {
    event.preventDefault();
    reporting(start)();
  });
  on("change", "click", () =>
    byId("setup").hidden ? setup.open(project.state) : (byId("setup").hidden = true),
  );
  on("add", "click", () => askForLabel(project, edit));
  const refitAfter = (answers) => (answers ? reporting(edit)("refit", { anew: true }) : follow());
  on("teach", "click", () => view && openCoding(project, view, "teach", refitAfter));
  on("spot-check", "click", () => view && openCoding(project, view, "check", follow));
  on("ask", "click", () => askLanguageModel(project, edit));
  on("rename", "click", () => askForName(project));
  for (const to of ["broader", "finer"]) on(to, "click", () => reporting(edit)("level", { to }));
  on("refit", "click", () => reporting(edit)("refit", {}));
  on("stop", "click", () => project.stop().catch(showProblem));
  on("downloads", "click", ({ target }) => target.value && reporting(download)(target.value));
  addEventListener("focus", () => project.follow().catch(showProblem)); // another tab may have edited
  await project.follow();
})();
