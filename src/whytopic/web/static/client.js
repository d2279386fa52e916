// Calls to the server.

import { authorization, newToken } from "./token.js";

/** The API's remedies name the fields of a request. These are the page's words for them. */
const WORDINGS = [
  [/\{"(.*)": "some words"\} in `labels`/, 'type "$1=some words"'],
  [/Set `day_first` to true or false/, "Choose the date order under “More settings”"],
  [/`day_first`/, "“Date order”"],
  [/`multi_label`/, "“Allow several labels for a text”"],
  [/use `knowledge` (\S+)\./, "choose the pack $1."],
  [/`text_columns`/, "“Texts”"],
  [/`header_row`/g, "“Header row”"],
  [
    /`(sheet|delimiter|encoding|format)`/g,
    (_, name) => `“${name[0].toUpperCase()}${name.slice(1)}”`,
  ],
];

export const reworded = (message) =>
  WORDINGS.reduce((text, [pattern, wording]) => text.replace(pattern, wording), message);

/** A successful response; any other is thrown. A `body` is a file, or else is sent as JSON. */
export async function send(method, path, body, signal) {
  const isFile = body instanceof Blob;
  const type = isFile ? "application/octet-stream" : "application/json";
  const headers = { "Content-Type": type, ...authorization() };
  const request = { method, headers, signal, body: isFile ? body : JSON.stringify(body) };
  const response = await fetch(path, request).catch((error) => {
    if (signal?.aborted) throw error;
    throw new Error("The server does not answer. Is `whytopic serve` still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (headers.Authorization === authorization().Authorization) await newToken();
    return send(method, path, body, signal);
  }
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ? reworded(error) : `The server failed (${response.status}).`);
}

export async function call(method, path, body, signal) {
  const response = await send(method, path, body, signal);
  return response.status === 204 ? null : response.json();
}

/** An address's query. A list repeats its name, and what is empty is left out. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value].flat().map((item) => [name, item]),
  );
  return new URLSearchParams(pairs.filter(([, item]) => item != null && item !== ""));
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
