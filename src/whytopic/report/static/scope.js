// The contents, and the part of them that the reader has narrowed down to. Every view follows it.

export const NO_TOPIC = -1;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export class Scope {
  chosen = []; // topic ids; none means all
  words = [];
  #listeners = [];
  #topics;

  constructor(contents) {
    this.contents = contents;
    const none = {
      id: NO_TOPIC,
      name: `no ${contents.noun}`,
      colour: "#9a9da3",
      size: contents.withoutTopic,
    };
    this.#topics = new Map([...contents.topics, none].map((topic) => [topic.id, topic]));
  }

  topic(id) {
    return this.#topics.get(id ?? NO_TOPIC);
  }

  /** Call `listener` now, and after each change. */
  follow(listener) {
    this.#listeners.push(listener);
    listener();
  }

  choose(ids) {
    this.chosen = ids;
    for (const listener of this.#listeners) listener();
  }

  toggle(ids) {
    this.choose(this.isChosen(ids) ? [] : ids);
  }

  search(query) {
    this.words = folded(query).split(/\s+/).filter(Boolean);
    this.choose(this.chosen);
  }

  isChosen(ids) {
    return ids.length === this.chosen.length && ids.every((id) => this.chosen.includes(id));
  }

  hasTopic(id) {
    return !this.chosen.length || this.chosen.includes(id);
  }

  hasText(entry) {
    const ids = entry.topics.length ? entry.topics : [NO_TOPIC];
    return (
      ids.some((id) => this.hasTopic(id)) && this.words.every((word) => this.find(entry, word) >= 0)
    );
  }

  /** About where a word is in a text, whatever its case and accents; -1 if it is not there. */
  find(entry, word) {
    return (entry.folded ??= folded(entry.text)).indexOf(word);
  }

  /** Make a button choose some topics, and show whether they are chosen. */
  bind(button, ids) {
    button.addEventListener("click", () => this.toggle(ids));
    this.follow(() => button.setAttribute("aria-pressed", this.isChosen(ids)));
    return button;
  }
}
