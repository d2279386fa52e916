// The coding view: one text at a time, with the likely labels on number keys.

import { counted, fill, html, percent } from "./dom.js";
import { ask, field, onChoice, option } from "./page.js";

const ANSWERS_A_ROUND = 4; // after so many, the server learns and chooses anew
const PURPOSES = {
  teach: { title: "Teach it", path: "correct" },
  check: { title: "Check a random sample", path: "check" },
};

/** Opens the view. `done(answers)` is called when it closes. */
export function openCoding(project, { columns }, purpose, done) {
  const { title, path } = PURPOSES[purpose];
  const isSeveral = project.state.started.settings.multi_label;
  const nameOf = (id) => project.state.labels.find((label) => label.id === id)?.name;
  const [passed, chosen, history] = [new Set(), new Set(), []];
  let [current, queue, isFetching, isOwed, isOver, sinceFetch] = [null, [], false, false, false, 0];

  const text = html("p", { class: "question", dir: "auto", tabindex: 0, "aria-live": "polite" });
  const choices = html("div", { class: "answers" });
  const standing = html("p", { class: "quiet small", role: "status" });
  const problem = html("p", { class: "notice problem", role: "alert" });
  const other = onChoice(html("select", { "aria-label": "Another label" }), () => {
    if (other.value) choose(Number(other.value));
    other.value = "";
    text.focus();
  });
  const key = (name, words, onclick, more) =>
    html("button", { onclick, "aria-keyshortcuts": name, ...more }, html("kbd", {}, name), ` ${words}`);
  const fail = (error) => fill(problem, error.message);

  /** One request at a time. The text on show stays, and those behind it are replaced. */
  async function refill() {
    if (isFetching) return void (isOwed = true);
    [isFetching, isOwed, sinceFetch] = [true, false, 0];
    try {
      const rows = [...passed, ...(current ? [current.row] : [])];
      const found = await project.lookUp(`questions?purpose=${purpose}`, { passed: rows });
      queue = found.questions.filter(({ row }) => !passed.has(row) && row !== current?.row);
      isOver = !found.questions.length;
      fill(standing, standingOf(found));
      if (!current) show(queue.shift());
    } catch (error) {
      isOwed = false;
      fail(error);
    }
    isFetching = false;
    if (isOwed && dialog.open) refill();
  }

  function show(question) {
    current = question ?? null;
    chosen.clear();
    fill(text, current?.text ?? (isOver ? "There is no text left to ask about." : "Choosing texts…"));
    text.scrollTop = 0;
    draw();
  }

  function draw() {
    const likely = current?.likely ?? [];
    const pressed = (id) => (isSeveral ? { "aria-pressed": String(chosen.has(id)) } : {});
    const added = [...chosen].filter((id) => !likely.includes(id));
    if (choices.contains(document.activeElement)) text.focus();
    fill(
      choices,
      likely.map((id, at) => key(String(at + 1), nameOf(id), () => choose(id), pressed(id))),
      added.map((id) => html("button", { onclick: () => choose(id), ...pressed(id) }, nameOf(id))),
      current && key("0", "No label fits", () => answer([])),
      current && isSeveral && key("Enter", "Save", save, { class: "primary" }),
    );
  }

  function choose(id) {
    if (!current || id === undefined) return;
    if (!isSeveral) return answer([id]);
    if (!chosen.delete(id)) chosen.add(id);
    draw();
  }

  const save = () => chosen.size && answer([...chosen]);
  const send = ({ row }, topics) =>
    project.edit(path, { rows: { [row]: topics }, text_columns: columns });

  /** With no `topics`, the text is skipped. The next one shows before the answer is saved. */
  function answer(topics) {
    if (!current) return;
    const step = { question: current, topics };
    fill(problem);
    history.push(step);
    passed.add(current.row);
    if (topics)
      send(current, topics).catch((error) => {
        step.topics = null;
        passed.delete(step.question.row);
        fail({ message: `Not saved. ${error.message}` });
      });
    show(queue.shift());
    if (++sinceFetch >= ANSWERS_A_ROUND || queue.length < ANSWERS_A_ROUND) refill();
  }

  function undo() {
    const { question, topics } = history.pop() ?? {};
    if (!question) return;
    if (topics) send(question, null).catch(fail);
    passed.delete(question.row);
    if (current) queue.unshift(current);
    show(question);
  }

  // A random sample with gaps would be skewed, so it has no skipping.
  const skip = () => purpose === "teach" && answer(null);

  function onkeydown(event) {
    const { key: pressed, target } = event;
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || target === other) return;
    if (/^[1-9]$/.test(pressed)) choose(current?.likely[pressed - 1]);
    else if (pressed === "0") answer([]);
    else if (pressed === "Enter" && target.tagName !== "BUTTON") save();
    else ({ s: skip, u: undo })[pressed.toLowerCase()]?.();
  }

  const labels = project.state.labels.map(({ id, name }) => option(id, name));
  fill(other, option("", "Another label…"), labels).hidden = labels.length < 10;
  const finish = html("button", { onclick: () => dialog.close() }, "Finish");
  const dialog = html(
    "dialog",
    { class: "card coding", "aria-label": title, onkeydown },
    html(
      "div",
      { class: "stack" },
      html("div", { class: "row spread" }, html("h2", {}, title), finish),
      text,
      choices,
      html("div", { class: "row" }, other, purpose === "teach" && key("S", "Skip", skip), key("U", "Undo", undo)),
      standing,
      problem,
    ),
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    done(history.filter(({ topics }) => topics).length);
  });
  document.body.append(dialog);
  dialog.showModal();
  show(null);
  text.focus();
  refill();
}

function standingOf({ answers, accuracy, gain, latest, is_enough }) {
  if (accuracy == null) return `${counted(answers, "row")} checked. More give narrower intervals.`;
  const sentences = [`After ${counted(answers, "answer")}, about ${percent(accuracy)} of the labels are right, by the model's own estimate.`];
  if (is_enough) sentences.push(`The last ${latest} changed little, so you may stop.`);
  else if (gain != null) sentences.push(`The last ${latest} added ${(100 * gain).toFixed(1)} points.`);
  return sentences.join(" ");
}

/** Says what will be sent where, before anything is. */
export function askLanguageModel(project, edit) {
  const { name, url } = project.state.llm;
  const budget = html("input", { type: "number", min: 1, max: 5000, value: 200, required: true });
  const content = [
    html("p", {}, `This sends texts of this file to ${name} at ${url}.`),
    field("The most texts to send", budget),
  ];
  ask("Send", content, () => edit("ask", { budget: Number(budget.value) }));
}
