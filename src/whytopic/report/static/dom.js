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
    if (!width || width === drawn || matchMedia("print").matches) return;
    drawn = width;
    requestAnimationFrame(() => draw(width));
  }).observe(element);
}

export const count = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) =>
  share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
/** A share with its interval. */
export const inWords = (share, low, high) =>
  `${percent(share)} (${percent(low)} to ${percent(high)})`;
export const shortened = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1)}…` : text;

const dot = (topic) => html("span", { class: "dot", "--tone": topic.colour });

/** A topic's colour and name. */
export const named = (topic) =>
  html("span", { class: "named" }, dot(topic), html("span", { dir: "auto" }, topic.name));

/** Words on what to click, which paper leaves out. */
export const hint = (words) => html("span", { class: "on-screen" }, words);

export function card(title, remark, ...content) {
  const heading = html(
    "div",
    {},
    html("h2", {}, title),
    remark && html("p", { class: "quiet small" }, remark),
  );
  return html("section", { class: "card stack", "aria-label": title }, heading, content);
}

/** A list that shows `step` of its items, more when it is asked to, and on paper up to `printed`. */
export function pagedList(settings, items, step, draw, printed = step) {
  const list = html("ol", settings);
  const more = html("button", { class: "slim more" });
  let shown = step;
  const resize = (size) => {
    const added = items.slice(list.children.length, size).map(draw);
    list.append(...added);
    for (const extra of [...list.children].slice(size)) extra.remove();
    const left = items.length - list.children.length;
    const unprinted = html("span", { class: "on-paper" }, `${count(left)} more not printed.`);
    const offer = html("span", { class: "on-screen" }, `Show more (${count(left)} left)`);
    fill(more, offer, unprinted).hidden = !left;
    return added;
  };
  more.addEventListener("click", () => resize((shown += step))[0].querySelector("button")?.focus());
  more.addEventListener("beforeprint", () => resize(Math.max(shown, printed)));
  more.addEventListener("afterprint", () => resize(shown));
  resize(shown);
  return [list, more];
}

for (const type of ["beforeprint", "afterprint"]) {
  addEventListener(type, () => {
    for (const more of document.querySelectorAll(".more")) more.dispatchEvent(new Event(type));
  });
}
