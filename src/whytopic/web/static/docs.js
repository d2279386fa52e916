// The API's reference, drawn from its OpenAPI description, with a way to send each request.

import { byId, call, send } from "./client.js";
import { fill, html } from "./dom.js";

const api = await call("GET", "/openapi.json");

const resolved = (schema = {}) =>
  schema.$ref ? api.components.schemas[schema.$ref.split("/").at(-1)] : schema;
const jsonSchema = (part) => resolved(part?.content?.["application/json"]?.schema);

function typeOf(given) {
  const schema = resolved(given);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum || schema.const)
    return (schema.enum ?? [schema.const]).map((value) => `"${value}"`).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  return schema.items ? `list of ${typeOf(schema.items)}` : (schema.type ?? "anything");
}

/** The object inside a schema, past lists and nulls. */
function objectIn(given) {
  const schema = resolved(given);
  const inner = schema.items ?? schema.anyOf?.[0];
  return inner ? objectIn(inner) : schema;
}

function shape(schema, { isRequest = false } = {}) {
  const { properties, required = [] } = objectIn(schema);
  const line = ([name, property]) => {
    const hasDefault = isRequest && "default" in property;
    const remark = hasDefault
      ? ` = ${JSON.stringify(property.default)}`
      : isRequest && required.includes(name)
        ? ", required"
        : "";
    return html(
      "li",
      {},
      html(
        "code",
        {},
        html("b", {}, name),
        html("span", { class: "quiet" }, ` ${typeOf(property)}${remark}`),
      ),
      property.description && html("p", {}, property.description),
      shape(property),
    );
  };
  const isRequired = ([name]) => Number(isRequest && required.includes(name));
  const fields = Object.entries(properties ?? {}).sort((a, b) => isRequired(b) - isRequired(a));
  return fields.length > 0 && html("ul", { class: "shape" }, fields.map(line));
}

function sender({ method, path, parameters = [], requestBody }) {
  const examples = parameters
    .filter(({ schema }) => schema.examples)
    .map(({ name, schema }) => [name, schema.examples[0]]);
  const query = examples.length ? `?${new URLSearchParams(examples)}` : "";
  const address = html("input", {
    class: "code",
    value: path + query,
    pattern: "/api/.*",
    required: true,
    "aria-label": "Path",
  });
  const example = JSON.stringify(jsonSchema(requestBody).examples?.[0] ?? {}, null, 2);
  const isJson = requestBody?.content["application/json"];
  const body = isJson
    ? html(
        "textarea",
        { class: "code", rows: example.split("\n").length, "aria-label": "Body" },
        example,
      )
    : requestBody && html("input", { type: "file", required: true, "aria-label": "Body" });
  const output = html("pre", { role: "status" });
  const onsubmit = async (event) => {
    event.preventDefault();
    try {
      const response = await send(
        method,
        address.value,
        isJson ? JSON.parse(body.value) : body?.files[0],
      );
      const answer = await response.json().then(
        (value) => JSON.stringify(value, null, 2),
        () => "",
      );
      fill(output, `${response.status} ${response.statusText}\n${answer}`);
    } catch (error) {
      fill(output, error.message);
    }
  };
  const button = html("div", {}, html("button", { class: "primary" }, "Send"));
  return html(
    "form",
    { class: "stack tight", onsubmit },
    html("h3", {}, "Try it"),
    address,
    body,
    button,
    output,
  );
}

function operationView(operation) {
  const { method, path, description, parameters = [], requestBody, responses } = operation;
  const properties = Object.fromEntries(parameters.map(({ name, schema }) => [name, schema]));
  const answer = jsonSchema(Object.values(responses)[0]);
  const part = (title, content) => content && [html("h3", {}, title), content];
  const reference = [
    part("Parameters", shape({ properties })),
    part("Body", shape(jsonSchema(requestBody), { isRequest: true })),
    part("Answer", shape(answer) || (answer.type && html("code", {}, typeOf(answer)))),
  ];
  return html(
    "details",
    { class: "card operation" },
    html(
      "summary",
      {},
      html("code", {}, `${method} ${path}`),
      " ",
      html("span", { class: "quiet" }, description),
    ),
    html(
      "div",
      { class: "sides" },
      html("div", { class: "stack tight" }, reference),
      sender(operation),
    ),
  );
}

const groups = {};
for (const [path, methods] of Object.entries(api.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    (groups[operation.tags[0]] ??= []).push(
      operationView({ ...operation, path, method: method.toUpperCase() }),
    );
  }
}
const section = ([title, views]) =>
  html("section", { class: "stack tight" }, html("h2", {}, title), views);
fill(byId("operations"), Object.entries(groups).map(section));
