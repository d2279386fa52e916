// A search for whole words and "quoted phrases", whatever their case, accents and apostrophes.

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const IN_A_WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])`;
const IS_IN_A_WORD = new RegExp(IN_A_WORD, "u");

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/[\p{M}\p{Cf}]/gu, "")
    .toLowerCase()
    .replace(/ς/g, "σ")
    .replace(/[’‘ʼ`´]/g, "'");

/** A word or a phrase. One that ends in * stands for every word that starts so. */
function patternFor(term) {
  const stem = term.replace(/\*$/, "");
  const escaped = (word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const body = stem
    .split(/[\s-]+/)
    .map(escaped)
    .join("[\\s\\p{Pd}]+");
  const characters = [...stem];
  const start = IS_IN_A_WORD.test(characters[0]) ? `(?<!${IN_A_WORD})` : "";
  const end = IS_IN_A_WORD.test(characters.at(-1)) ? `(?!${IN_A_WORD})` : "";
  return new RegExp(start + body + (stem === term ? end : `${IN_A_WORD}*`), "gu");
}

export class Query {
  #patterns = [];
  #typed = "";
  #foldedTexts = new WeakMap();

  type(typed) {
    const terms = folded(typed)
      .replace(/[“”„«»]/g, '"')
      .matchAll(/"([^"]*)"?|[^\s"]+/g);
    this.#patterns = [...terms]
      .map(([word, phrase]) => (phrase ?? word).replace(/^[\s,'-]+|[\s,'-]+$/g, ""))
      .filter((term) => term && term !== "*")
      .map(patternFor);
    this.#typed = folded(typed.trim());
  }

  get isEmpty() {
    return !this.#patterns.length;
  }

  /** Whether a text has every term, or the query is its id. */
  matches(entry) {
    if (this.isEmpty || folded(entry.id ?? "") === this.#typed) return true;
    if (!this.#foldedTexts.has(entry)) this.#foldedTexts.set(entry, folded(entry.text));
    return this.#patterns.every((pattern) => this.#foldedTexts.get(entry).search(pattern) >= 0);
  }

  /** The start and end of each match in a text, in order. */
  spans(text) {
    if (this.isEmpty) return [];
    const origins = [];
    let [plain, at] = ["", 0];
    for (const character of text) {
      plain += folded(character);
      while (origins.length < plain.length) origins.push(at);
      at += character.length;
    }
    origins.push(at);
    return this.#patterns
      .flatMap((pattern) => [...plain.matchAll(pattern)])
      .map((match) => [origins[match.index], origins[match.index + match[0].length]])
      .sort((a, b) => a[0] - b[0]);
  }
}
