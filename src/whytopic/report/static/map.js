// The map: a point for each text, with the topics' names on it or else in a legend.

import { card, fill, hint, html, named, onWidth, pagedList, shortened } from "./dom.js";

const MARGIN = 16;
const REACH = 14; // how near the pointer must come to a point
const MOST_NAMES = 40;
const LEGEND_STEP = 12;

/**
 * Put each name at its point, or just above or below, and give those that find no room. Places
 * are shares of the map's size, so that they hold when it is scaled for paper.
 */
function placeNames(layer, names) {
  fill(
    layer,
    names.map(({ element }) => element),
  );
  const sizes = names.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
  const [taken, room] = [[], layer.clientWidth];
  return names.filter(({ element, x, y }, at) => {
    const [width, height] = sizes[at];
    const left = Math.max(0, Math.min(room - width, x - width / 2));
    const isFree = (top) =>
      top >= 0 &&
      top + height <= layer.clientHeight &&
      taken.every(
        (box) =>
          left > box.left + box.width ||
          box.left > left + width ||
          top >= box.top + box.height ||
          box.top >= top + height,
      );
    const top = [-1.2, -0.5, 0.3, -2].map((shift) => y + shift * height).find(isFree);
    if (top === undefined) return (element.remove(), true);
    taken.push({ left, top, width, height });
    element.style.left = `${(100 * left) / room}%`;
    element.style.top = `${(100 * top) / layer.clientHeight}%`;
    return false;
  });
}

/** Gives a function from a place to its pixel. */
function fitted(entries, width, height) {
  const stretch = (axis, length) => {
    const values = entries.map((entry) => entry.place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return (value) =>
      MARGIN + (length - 2 * MARGIN) * (most > least ? (value - least) / (most - least) : 0.5);
  };
  const [across, down] = [stretch(0, width), stretch(1, height)];
  return (place) => ({ x: across(place[0]), y: down(place[1]) });
}

export function mapView(scope, open) {
  const { texts, topics, noTopic, hasTexts } = scope.contents;
  const entries = texts.filter((entry) => entry.place);
  const canvas = html("canvas", {
    role: "img",
    "aria-label": "A map of the texts, coloured by topic",
  });
  const layer = html("div", { class: "names", "aria-hidden": "true" });
  const tip = html("div", { class: "tip card small", hidden: true });
  const frame = html("div", { class: "map" }, canvas, layer, tip);
  const legend = html("div", { class: "stack tight" });
  let [points, lit, pixelOf] = [[], [], null];

  function paint() {
    if (!pixelOf) return;
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    const radius = Math.max(1.3, Math.min(6, frame.clientWidth / 5 / Math.sqrt(points.length)));
    const draw = ({ x, y }, colour) => {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    lit = points.filter(({ entry }) => scope.hasText(entry));
    if (lit.length < points.length) for (const point of points) draw(point, "#8888882a");
    for (const point of lit) draw(point, `${scope.topicOf(point.entry).colour}c8`);
    const present = new Set(lit.map(({ entry }) => scope.topicOf(entry)));
    const shown = topics.filter((topic) => present.has(topic));
    const names = shown.slice(0, MOST_NAMES).map((topic) => ({
      topic,
      ...pixelOf(topic.place),
      element: html("span", {}, topic.name),
    }));
    const rest = [...placeNames(layer, names).map(({ topic }) => topic), ...shown.slice(MOST_NAMES)];
    if (present.has(noTopic)) rest.push(noTopic);
    const key = (topic) => html("li", {}, named(topic));
    fill(legend, pagedList({ class: "legend row" }, rest, LEGEND_STEP, key, MOST_NAMES));
    legend.hidden = !rest.length;
  }

  function pointedAt({ offsetX, offsetY }) {
    const distance = ({ x, y }) => Math.hypot(x - offsetX, y - offsetY);
    return lit
      .filter((point) => distance(point) < REACH)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  canvas.addEventListener("pointermove", (event) => {
    const point = pointedAt(event);
    tip.hidden = !point;
    canvas.style.cursor = point && hasTexts ? "pointer" : "";
    if (!point) return;
    const { entry, x, y } = point;
    fill(tip, named(scope.topicOf(entry)), hasTexts && html("p", {}, shortened(entry.text, 140)));
    const left = Math.max(
      0,
      Math.min(frame.clientWidth - tip.offsetWidth, x - tip.offsetWidth / 2),
    );
    tip.style.translate = `${left}px ${y > frame.clientHeight / 2 ? y - tip.offsetHeight - 12 : y + 18}px`;
  });
  canvas.addEventListener("pointerleave", () => (tip.hidden = true));
  canvas.addEventListener("click", (event) => {
    const point = pointedAt(event);
    if (point && hasTexts) open(point.entry);
  });
  onWidth(frame, (width) => {
    const height = frame.clientHeight;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    frame.style.setProperty("--width", width);
    frame.style.setProperty("--height", height);
    pixelOf = fitted(entries, width, height);
    points = entries.map((entry) => ({ entry, ...pixelOf(entry.place) }));
    paint();
  });
  scope.follow(paint);
  const remark = [
    "Texts that are alike lie close together.",
    hasTexts && hint(" Click a point to read it."),
  ];
  return card("Map", remark, frame, legend);
}
