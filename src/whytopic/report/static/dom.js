// Elements are built, never parsed from strings, so that users' text stays text.

/** Keys of `settings` are attributes, listeners ("onclick") or custom properties ("--tone"). */
function build(element, settings, children) {
  for (const [key, value] of Object.entries(settings)) {
    if (value === false || value == null) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function html(tag, settings = {}, ...children) {
  return build(document.createElement(tag), settings, children);
}

export function svg(tag, settings = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), settings, children);
}

/** Replace an element's children. Lists are flattened, and what is false or empty is left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

export function meter(share) {
  const bar = html("span");
  bar.style.width = `${100 * share}%`;
  return html("span", { class: "meter" }, bar);
}

/** Call `draw` with an element's width, once it is shown and whenever that changes. */
export function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(() => {
    const width = element.clientWidth;
    if (!width || width === drawn) return;
    drawn = width;
    requestAnimationFrame(() => draw(width));
  }).observe(element);
}

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
/** An interval for a difference of shares, in percentage points. */
export function inPoints({ low, high }) {
  const [least, most] = [Math.abs(low), Math.abs(high)].sort((a, b) => a - b);
  const figure = (share) => (100 * share).toFixed(share < 0.01 ? 1 : 0);
  return `${figure(least)} to ${figure(most)} points`;
}
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

const dot = (topic) => html("span", { class: "dot", "--tone": topic.colour });

/** A topic's colour and name. */
export const named = (topic) =>
  html("span", { class: "named" }, dot(topic), html("span", { dir: "auto" }, topic.name));

export function card(title, remark, ...content) {
  const heading = html(
    "div",
    {},
    html("h2", {}, title),
    remark && html("p", { class: "quiet small" }, remark),
  );
  return html("section", { class: "card stack", "aria-label": title }, heading, content);
}

/** A list that shows `step` of its items, and more when it is asked to. */
export function pagedList(settings, items, step, draw) {
  const list = html("ol", settings);
  const more = html("button", { class: "slim more" });
  const grow = () => {
    const added = items.slice(list.children.length, list.children.length + step).map(draw);
    list.append(...added);
    const left = items.length - list.children.length;
    fill(more, `Show more (${count(left)} left)`).hidden = !left;
    return added;
  };
  more.addEventListener("click", () => grow()[0].querySelector("button")?.focus());
  grow();
  return [list, more];
}
