// An open project's link to the server, which has all of its state. Edits go there as they are made.

import { call, query, reworded, send } from "./client.js";

const POLL_MILLISECONDS = 200;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** It fires "state" whenever the server has described the project, and "settled" when no job runs. */
export class Connection extends EventTarget {
  state = null;
  #address;
  #sent = Promise.resolve();
  #unsaved = 0;
  #following = null;

  constructor(id) {
    super();
    this.#address = `/api/files/${encodeURIComponent(id)}`;
    addEventListener("beforeunload", (event) => this.#unsaved && event.preventDefault());
  }

  get isRunning() {
    return this.state?.job?.state === "running";
  }

  get(path, values = {}) {
    return call("GET", `${this.#address}/${path}?${query(values)}`);
  }

  /** A question with a body. It follows the edits before it, and holds up no later one. */
  async lookUp(path, body) {
    await this.#sent;
    return call("POST", `${this.#address}/${path}`, body);
  }

  async download(name) {
    await this.#sent;
    return (await send("GET", `${this.#address}/download/${name}`)).blob();
  }

  stop() {
    return send("DELETE", `${this.#address}/job`);
  }

  rename(name) {
    return this.#inTurn("PATCH", "", { name });
  }

  /** Ask for the state, which another tab may have changed. */
  refresh() {
    return this.#inTurn("GET", "");
  }

  /** Resolves once the edit is saved, to its id if it waits for a fit. */
  async edit(path, body) {
    this.#unsaved++;
    const state = await this.#inTurn("POST", `/${path}`, body).finally(() => this.#unsaved--);
    return state.waiting.at(-1);
  }

  /** Resolves once an edit no longer waits, and throws the cause if its fit refused it. */
  async verdictOn(id) {
    while (this.isRunning && this.state.waiting.includes(id)) {
      await pause(POLL_MILLISECONDS);
      await this.refresh();
    }
    const cause = this.state.job?.refused[id];
    if (cause) throw new Error(reworded(cause));
  }

  /** Follow the project until its job has ended, and throw the job's error if it is news. */
  follow() {
    return (this.#following ??= this.#untilSettled().finally(() => (this.#following = null)));
  }

  async #untilSettled() {
    let sawJob = this.isRunning;
    await this.refresh();
    while (this.isRunning) {
      sawJob = true;
      await pause(POLL_MILLISECONDS);
      await this.refresh();
    }
    this.dispatchEvent(new Event("settled"));
    if (sawJob && this.state.job?.error) throw new Error(reworded(this.state.job.error));
  }

  /** One request at a time, so that edits arrive in order and no older state replaces a newer. */
  #inTurn(method, path, body) {
    const answered = this.#sent.then(async () => {
      this.state = await call(method, this.#address + path, body);
      this.dispatchEvent(new Event("state"));
      return this.state;
    });
    this.#sent = answered.catch(() => {});
    return answered;
  }
}
