// The paths from a text's words to its label. Paths that end alike are joined, so they form a tree.

import { html, fill, onWidth, shortened, svg } from "./dom.js";

const NODE_HEIGHT = 26;
const BEND = 34;
const WITHOUT_AN_EDGE = {
  label: "is a word for",
  similar: "is related in meaning to",
  learned: "in these texts goes with",
  weak: "leans towards",
  against: "parts the two, for",
  unavailable: "counts for",
};
const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return Math.ceil(ruler.measureText(text).width);
}

function treeOf(label, evidence) {
  const nodeFor = (name, rest) => {
    const shown = rest.parent ? shortened(name, 28) : name; // labels may differ only at their ends
    return { name, shown, width: widthOf(shown, 13) + 20, children: [], ...rest };
  };
  const root = nodeFor(label, { depth: 0 });
  const below = (parent, name, phrase, isEdge) => {
    let child = parent.children.find((other) => other.name === name && other.phrase === phrase);
    if (!child) {
      child = nodeFor(name, { phrase, isEdge, parent, depth: parent.depth + 1 });
      parent.children.push(child);
    }
    return child;
  };
  const goal = (name) =>
    name === label.toLowerCase() ? root : below(root, name, WITHOUT_AN_EDGE.label, false);

  /** The node of the word that a term is close to, which its sentence names too. */
  const closest = ({ term, kind, beside }) => {
    if (kind === "typical") return below(root, term, "is typical of the texts under", false);
    return kind === "own" ? goal(term) : below(goal(beside), term, "is linked to", false);
  };

  for (const item of evidence) {
    let node;
    if (item.path.length) node = goal(item.path.at(-1).destination);
    else if (item.closest)
      node = below(closest(item.closest), item.term, WITHOUT_AN_EDGE.similar, false);
    else if (item.link === "label") node = goal(item.term);
    else node = below(root, item.term, WITHOUT_AN_EDGE[item.link], false);
    for (const step of item.path.toReversed()) node = below(node, step.origin, step.phrase, true);
    node.evidence = item;
  }
  return root;
}

const withDescendants = (node) => [node, ...node.children.flatMap(withDescendants)];

/** A phrase in two lines of about equal length, to stand above and below its edge. */
function inTwoLines(phrase) {
  const words = phrase.split(" ");
  const splits = words.map((_, at) => [
    words.slice(0, at + 1).join(" "),
    words.slice(at + 1).join(" "),
  ]);
  const longest = (lines) => Math.max(...lines.map((line) => line.length));
  return phrase.length <= 13 ? [phrase] : splits.sort((a, b) => longest(a) - longest(b))[0];
}

/** Words on the left, the label on the right, and a column for each step between. */
function sideways(nodes) {
  const columns = [];
  for (const node of nodes) (columns[node.depth] ??= []).push(node);
  let x = 1;
  for (const column of columns.toReversed()) {
    const right = x + Math.max(...column.map((node) => node.width));
    const lines = column.flatMap((node) => (node.parent ? inTwoLines(node.phrase) : []));
    const room = Math.max(0, ...lines.map((line) => widthOf(line, 11) + 12));
    for (const node of column) Object.assign(node, { x: right - node.width, room });
    x = right + (room && room + BEND);
  }
  const leaves = nodes.filter((node) => !node.children.length);
  leaves.forEach((leaf, row) => (leaf.y = 20 + 40 * row));
  for (const node of nodes.toReversed()) {
    if (node.children.length) node.y = (node.children[0].y + node.children.at(-1).y) / 2;
  }
  const link = ({ x, y, width, room, parent, phrase }) => {
    const [start, turn] = [x + width, x + width + room];
    const middle = turn + BEND / 2;
    return {
      line: `M${start} ${y}H${turn}C${middle} ${y} ${middle} ${parent.y} ${turn + BEND} ${parent.y}H${parent.x}`,
      words: inTwoLines(phrase).map((text, row) => ({ text, x: start + 7, y: y - 8 + 16 * row })),
    };
  };
  return { width: x + 1, height: 40 * leaves.length, link };
}

/** For a phone: the label on top, and each word indented below the one that it leads to. */
function downwards(nodes) {
  nodes.forEach((node, row) => Object.assign(node, { x: 1 + 20 * node.depth, y: 16 + 32 * row }));
  const link = ({ x, y, width, parent, phrase }) => ({
    line: `M${parent.x + 10} ${parent.y + NODE_HEIGHT / 2}V${y - 6}q0 6 6 6H${x}`,
    words: [{ text: `${phrase} ↖`, x: x + width + 7, y }],
  });
  const ends = nodes.map((node) => node.x + node.width + 8 + widthOf(`${node.phrase ?? ""} ↖`, 11));
  return { width: Math.max(...ends), height: 32 * nodes.length, link };
}

function nodeShape({ x, y, width, shown, parent, evidence }, strongest) {
  const kind = !parent ? "goal" : evidence && "term";
  const strength = evidence && evidence.contribution / strongest;
  return svg(
    "g",
    { class: kind, "data-term": evidence?.term, "--strength": strength },
    svg("rect", { x, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", { x: x + width / 2, y, "text-anchor": "middle" }, shown),
  );
}

/** `evidence` is the terms in favour, strongest first. */
export function graphView(label, evidence) {
  const nodes = withDescendants(treeOf(label, evidence));
  const frame = html("div", { class: "graph" });
  frame.style.minHeight = `${sideways(nodes).height}px`;
  onWidth(frame, (room) => {
    const wide = sideways(nodes);
    const { width, height, link } = wide.width * 0.82 <= room ? wide : downwards(nodes);
    const scale = Math.max(0.82, Math.min(1, room / width));
    const links = nodes.slice(1).map((node) => {
      const { line, words } = link(node);
      return [
        svg("path", { d: line, class: !node.isEdge && "indirect" }),
        words.map(({ text, x, y }) => svg("text", { x, y, class: "phrase" }, text)),
      ];
    });
    const size = {
      viewBox: `0 0 ${width} ${height}`,
      width: width * scale,
      height: height * scale,
    };
    const shapes = nodes.map((node) => nodeShape(node, evidence[0].contribution));
    const description = `The paths from the strongest words to ${label}`;
    fill(frame, svg("svg", { ...size, role: "img", "aria-label": description }, links, shapes));
  });
  return frame;
}
