// Calls to the server.

import { authorization, newToken } from "./token.js";

// A message of the API names an option as `field` or `field=JSON`.
const OPTION = /`(\w+)(?:=([^`]*))?`/g;

/** The page's words for each field, from the value that the message suggests, if any. */
const WORDINGS = {
  labels: (value) => (value ? `type "${Object.entries(value)[0].join("=")}"` : "“Labels”"),
  day_first: (value) =>
    value === undefined ? "“Date order”" : `${value ? "day" : "month"} first as the “Date order”`,
  knowledge: (value) => (value ? `the pack ${value}` : "the pack"),
  model: () => "the model's file of a project, under “Apply”",
  multi_label: () => "“Allow several labels for a text”",
  text_columns: () => "“Texts”",
  header_row: (value) => named("Header row", value),
  sheet: (value) => named("Sheet", value),
  delimiter: (value) => named("Delimiter", value),
  encoding: (value) => named("Encoding", value),
  format: (value) => named("Format", value),
};

const named = (field, value) => `“${field}”${value === undefined ? "" : ` set to ${value}`}`;

/** The field and the value of each setting that a message suggests. */
export const suggestions = (message) =>
  [...message.matchAll(OPTION)].flatMap(([, field, value]) => {
    try {
      return [[field, JSON.parse(value)]];
    } catch {
      return [];
    }
  });

export const reworded = (message) =>
  message.replace(OPTION, (whole, field, value) => {
    try {
      return Object.hasOwn(WORDINGS, field) ? WORDINGS[field](value && JSON.parse(value)) : whole;
    } catch {
      return whole; // it was part of a quoted text
    }
  });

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
  const message = error ? reworded(error) : `The server failed (${response.status}).`;
  throw new Error(message, { cause: error });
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
