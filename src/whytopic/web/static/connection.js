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

  async download(name) {
    await this.#sent;
    return (await send("GET", `${this.#address}/download/${name}`)).blob();
  }

  stop() {
    return send("DELETE", `${this.#address}/job`);
  }

  /** Resolves once the edit is saved. */
  async edit(path, body) {
    this.#unsaved++;
    await this.#inTurn("POST", `/${path}`, body).finally(() => this.#unsaved--);
  }

  /** Follow the project until its job has ended, and throw the job's error if it is news. */
  follow() {
    return (this.#following ??= this.#untilSettled().finally(() => (this.#following = null)));
  }

  async #untilSettled() {
    let sawJob = this.isRunning;
    await this.#inTurn("GET", "");
    while (this.isRunning) {
      sawJob = true;
      await pause(POLL_MILLISECONDS);
      await this.#inTurn("GET", "");
    }
    this.dispatchEvent(new Event("settled"));
    if (sawJob && this.state.job?.error) throw new Error(reworded(this.state.job.error));
  }

  /** One request at a time, so that edits arrive in order and no older state replaces a newer. */
  #inTurn(method, path, body) {
    const answered = this.#sent.then(async () => {
      this.state = await call(method, this.#address + path, body);
      this.dispatchEvent(new Event("state"));
    });
    this.#sent = answered.catch(() => {});
    return answered;
  }
}
