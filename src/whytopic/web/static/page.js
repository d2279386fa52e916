// What every page of the app needs: its elements, and small forms in a dialog.

import { fill, html } from "./dom.js";

export const byId = (id) => document.getElementById(id);
export const on = (id, event, listener) => byId(id).addEventListener(event, listener);
export const option = (value, text) => html("option", { value }, text);
export const when = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const field = (title, control) =>
  html("label", { class: "field" }, html("span", {}, title), control);

/** Call `commit` once a choice is made: keys that only browse a closed list wait for Enter or Tab. */
export function onChoice(select, commit) {
  let isBrowsing, isOwed;
  const settle = () => {
    if (isOwed) commit();
    isOwed = false;
  };
  select.addEventListener("keydown", (event) => {
    isBrowsing = !event.altKey && /^(Arrow\w+|Page\w+|Home|End|\S)$/.test(event.key);
    if (event.key !== "Enter" || !isOwed) return;
    event.preventDefault(); // or the list would open
    settle();
  });
  select.addEventListener("change", () => {
    isOwed = true;
    if (!isBrowsing) settle();
  });
  for (const type of ["keyup", "pointerdown"])
    select.addEventListener(type, () => (isBrowsing = false));
  select.addEventListener("blur", settle);
  return select;
}

/** Wrap some work so that the page shows its error, and clears the one before. */
export function reporting(work) {
  return async (...values) => {
    fill(byId("problem"));
    try {
      await work(...values);
    } catch (error) {
      fill(byId("problem"), error.message);
    }
  };
}

/**
 * Show a form until `submit()` succeeds or the user cancels, and tell whether it succeeded.
 * An error is shown in the form, which keeps what was typed. `submit` gets a function by which it
 * says that it is saved and only waits, so that the form may be closed.
 */
export function ask(action, content, submit) {
  const problem = html("p", { class: "notice problem", role: "alert" });
  const status = html("span", { class: "quiet small", role: "status" });
  const onSaved = (news) => [fill(status, news), fill(cancel, "Close")];
  let isSubmitting = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isSubmitting) return;
    isSubmitting = true;
    fill(problem);
    try {
      await submit(onSaved);
      dialog.close("done");
    } catch (error) {
      fill(problem, error.message);
      fill(status);
      fill(cancel, "Cancel");
    }
    isSubmitting = false;
  };
  const confirm = html("button", { class: "primary" }, action);
  const cancel = html("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = html("div", { class: "row" }, confirm, cancel, status);
  const form = html("form", { class: "stack", onsubmit }, content, problem, buttons);
  const dialog = html("dialog", { class: "card asking", "aria-label": action }, form);
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector("input")?.select();
  if (document.activeElement === confirm) cancel.focus(); // a warning should outlast a second Enter
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "done");
    });
  });
}
