// Calls to the server. If it wants a token, the user is asked once, and this tab remembers it.

import { html } from "./dom.js";

let asking = null;

export const byId = (id) => document.getElementById(id);

/** Show a small form, and give its field's value, or null if it is dismissed. */
export function ask(title, field, action) {
  const dialog = html(
    "dialog",
    { class: "card asking", "aria-label": title },
    html(
      "form",
      { method: "dialog", class: "stack" },
      html("label", { class: "field" }, html("span", {}, title), field),
      html(
        "div",
        { class: "row" },
        html("button", { class: "primary", value: "yes" }, action),
        html("button", { formnovalidate: true }, "Cancel"),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  field.select?.();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ? field.value : null);
    });
  });
}

async function askForToken() {
  const field = html("input", { type: "password", required: true, pattern: "[!-~]+" });
  const token = await ask("This server's token", field, "Continue");
  asking = null;
  if (token === null) throw new Error("This server needs its token. Reload the page to enter it.");
  sessionStorage.setItem("token", token);
}

/** The response, whatever its status. A `body` is a file, or else is sent as JSON. */
export async function send(method, path, body, signal) {
  const token = sessionStorage.getItem("token");
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  let response;
  try {
    response = await fetch(path, {
      method,
      headers,
      signal,
      body: isFile ? body : JSON.stringify(body),
    });
  } catch (error) {
    throw signal?.aborted
      ? error
      : new Error("The server does not answer. Is `whytopic serve` still running?");
  }
  if (response.status !== 401) return response;
  if (token === sessionStorage.getItem("token")) await (asking ??= askForToken());
  return send(method, path, body, signal);
}

/** A successful response. Any other is thrown as an error with the server's message. */
export async function succeeded(response) {
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: `The server failed (${response.status}).` }));
  throw Object.assign(new Error(reworded(error)), { status: response.status });
}

/** The library's remedies speak of Python and of flags, and a page has fields. */
export function reworded(message) {
  return message
    .replace(/\{".*\} in Python, (".*") in --labels/, "type $1")
    .replace(/Pass --day-first or --month-first/, "Choose the date order under “More settings”")
    .replace(
      /--(sheet|delimiter|encoding|header-row)\b/g,
      (_, name) => `“${name.replace("-", " ")}”`,
    );
}

export async function call(method, path, body, signal) {
  const response = await succeeded(await send(method, path, body, signal));
  return response.status === 204 ? null : response.json();
}

/** Wrap `work(signal)` so that it starts after a pause, and each call abandons the one before. */
export function latestOnly(pause, work) {
  let controller, timer;
  return () => {
    controller?.abort();
    clearTimeout(timer);
    const { signal } = (controller = new AbortController());
    const unlessAbandoned = (error) => signal.aborted || Promise.reject(error);
    timer = setTimeout(() => work(signal).catch(unlessAbandoned), pause);
  };
}
