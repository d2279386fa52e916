// What every page of the app needs: its elements, and small forms in a dialog.

import { fill, html } from "./dom.js";

export const byId = (id) => document.getElementById(id);
export const on = (id, event, listener) => byId(id).addEventListener(event, listener);
export const option = (value, text) => html("option", { value }, text);
export const when = (time) =>
  new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const field = (title, control) =>
  html("label", { class: "field" }, html("span", {}, title), control);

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
 * An error is shown in the form, which keeps what was typed.
 */
export function ask(action, content, submit) {
  const problem = html("p", { class: "notice problem", role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      await submit();
      dialog.close("done");
    } catch (error) {
      fill(problem, error.message);
    }
  };
  const confirm = html("button", { class: "primary" }, action);
  const cancel = html("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = html("div", { class: "row" }, confirm, cancel);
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
