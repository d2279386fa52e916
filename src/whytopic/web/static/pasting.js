// Labels from what a user types or pastes: a line, a list, or a codebook as CSV or from a spreadsheet.

// The headings that `read_labels` knows.
const NAMES = ["label", "name", "topic", "category", "tag", "theme", "code name", "code"];
const WORDS = ["words", "keywords", "about", "description", "definition"];
const DELIMITERS = ["\t", ";", ","];

/** Pairs of a name and a description. In one line a comma ends a label, but not a description. */
export function parseLabels(typed) {
  const lines = typed.split(/[\r\n]+/).filter((line) => line.trim());
  const labels = lines.length > 1 ? (fromTable(typed, lines) ?? lines.map(parseLabel)) : [];
  const pieces = [];
  for (const piece of lines.length === 1 ? lines[0].split(",") : []) {
    const goesOn = /[=\t]/.test(pieces.at(-1) ?? "") && !piece.includes("=");
    pieces.push(goesOn ? `${pieces.pop()},${piece}` : piece);
  }
  return [...labels, ...pieces.map(parseLabel)].filter(([name]) => name);
}

/** "RMA=return, refund", or two cells of a spreadsheet. */
function parseLabel(typed) {
  const [name, ...rest] = typed.replace(/[,\s]+$/, "").split(/[=\t]/);
  return [name.trim(), rest.join(" ").trim()];
}

/** Null for a plain list, in which a comma is part of a name, as in "Crime, law and justice". */
function fromTable(typed, lines) {
  for (const delimiter of DELIMITERS) {
    const [first, ...rows] = cellsOf(typed, delimiter);
    const headings = first.map((cell) => cell.toLowerCase());
    const name = NAMES.map((it) => headings.indexOf(it)).find((at) => at >= 0);
    const words = headings.flatMap((it, at) => (WORDS.includes(it) ? [at] : []));
    if (name === undefined || first.length < 2) continue;
    const overflow = (row) => (words.includes(first.length - 1) ? row.slice(first.length) : []);
    return rows.map((row) => [row[name], joined([...words.map((at) => row[at]), ...overflow(row)])]);
  }
  const startsRow = /^(?:"[^"]*"|[^,;=\t"]+)([,;])(?! )/;
  const [delimiter] = lines.map((line) => line.match(startsRow)?.[1]).filter(Boolean);
  if (!delimiter || lines.some((line) => !startsRow.test(line) && /[,;=\t]/.test(line))) return null;
  return cellsOf(typed, delimiter).map(([name, ...words]) => [name, joined(words)]);
}

const joined = (cells) => cells.filter(Boolean).join(", ");

/** The rows that have any text. A cell in quotes may hold delimiters, line ends and doubled quotes. */
function cellsOf(text, delimiter) {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)" *|([^${delimiter}\\n]*))(${delimiter}|\\n|$)`, "gy");
  const rows = [[]];
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").matchAll(cell)) {
    rows.at(-1).push((quoted?.replaceAll('""', '"') ?? plain).replace(/\s+/g, " ").trim());
    if (end !== delimiter) rows.push([]);
  }
  const filled = rows.filter((row) => row.some(Boolean));
  return filled.length ? filled : [[]];
}
