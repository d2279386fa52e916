// The map: a point for each text, with each topic's name where its texts are thickest.

import { card, fill, html, named, onWidth, shortened } from "./dom.js";

const MARGIN = 16;
const REACH = 14; // how near the pointer must come to a point
const MOST_NAMES = 40;

/** Of a topic's points, the one with the most others around it. */
function thickest(points) {
  const some = points.filter((_, at) => at % Math.ceil(points.length / 150) === 0);
  const crowding = (a) =>
    some.reduce((sum, b) => sum + 1 / (900 + (a.x - b.x) ** 2 + (a.y - b.y) ** 2), 0);
  return some.map((point) => [crowding(point), point]).sort((a, b) => b[0] - a[0])[0][1];
}

/** Put each name at its point, or just above or below; one that finds no room is left out. */
function placeNames(layer, names) {
  fill(
    layer,
    names.map(({ element }) => element),
  );
  const sizes = names.map(({ element }) => [element.offsetWidth, element.offsetHeight]);
  const [taken, room] = [[], layer.clientWidth];
  names.forEach(({ element, x, y }, at) => {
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
    if (top === undefined) return element.remove();
    taken.push({ left, top, width, height });
    element.style.translate = `${left}px ${top}px`;
  });
}

function fitted(entries, width, height) {
  const stretch = (axis, length) => {
    const values = entries.map((entry) => entry.place[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return (value) =>
      MARGIN + (length - 2 * MARGIN) * (most > least ? (value - least) / (most - least) : 0.5);
  };
  const [across, down] = [stretch(0, width), stretch(1, height)];
  return entries.map((entry) => ({ entry, x: across(entry.place[0]), y: down(entry.place[1]) }));
}

export function mapView(scope, open) {
  const { texts, topics, hasTexts } = scope.contents;
  const entries = texts.filter((entry) => entry.place);
  const canvas = html("canvas", {
    role: "img",
    "aria-label": "A map of the texts, coloured by topic",
  });
  const layer = html("div", { class: "names", "aria-hidden": "true" });
  const tip = html("div", { class: "tip card small", hidden: true });
  const frame = html("div", { class: "map" }, canvas, layer, tip);
  let [points, lit] = [[], []];

  function paint() {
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
    const names = topics
      .filter((topic) => scope.hasTopic(topic.id))
      .slice(0, MOST_NAMES)
      .map((topic) => [topic, lit.filter(({ entry }) => scope.topicOf(entry) === topic)])
      .filter(([, own]) => own.length)
      .map(([topic, own]) => ({
        ...thickest(own),
        element: html("span", {}, topic.name),
      }));
    placeNames(layer, names);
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
    points = fitted(entries, width, height);
    paint();
  });
  scope.follow(paint);
  const remark = `Texts that are alike lie close together.${hasTexts ? " Click a point to read it." : ""}`;
  return card("Map", remark, frame);
}
