// The server's token. The user is asked for it once, and this tab remembers it.

import { html } from "./dom.js";
import { ask, field } from "./page.js";

let asking = null;

const bearing = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

export const authorization = () => bearing(sessionStorage.getItem("token"));

/** Resolves once the user has given the right token, however many tries that takes. */
export function newToken() {
  return (asking ??= askUntilRight().finally(() => (asking = null)));
}

async function askUntilRight() {
  while (!(await askOnce())) await lockedUntilPressed();
}

function askOnce() {
  const input = html("input", { type: "password", required: true });
  return ask("Continue", field("This server's token", input), async () => {
    const token = input.value.trim();
    const canBeSent = /^[!-~]+$/.test(token);
    if (!canBeSent || !(await fetch("/api/health", { headers: bearing(token) })).ok) {
      input.select();
      throw new Error("That token is wrong.");
    }
    sessionStorage.setItem("token", token);
  });
}

/** Nothing on the page can work without the token, so a button takes its place. */
function lockedUntilPressed() {
  const page = document.querySelector("main");
  const button = html("button", { class: "primary" }, "Enter the token");
  const lock = html("main", { class: "row locked" }, "This server needs its token.", button);
  page.hidden = true;
  page.before(lock);
  button.focus();
  return new Promise((resolve) => {
    button.addEventListener("click", () => {
      lock.remove();
      page.hidden = false;
      resolve();
    });
  });
}
