// The contents, and the part of them that the reader has narrowed down to. Every view follows it.

import { Query } from "./search.js";
import { chosenMentions } from "./sentiment.js";

export const NO_TOPIC = -1;

export class Scope {
  chosen = []; // topic ids; none means all
  side = null; // "praise" or "complaints"
  query = new Query();
  #listeners = [];
  #topics;

  constructor(contents) {
    this.contents = contents;
    const topics = [...contents.topics, contents.noTopic];
    this.#topics = new Map(topics.map((topic) => [topic.id, topic]));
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

  chooseSide(side) {
    this.side = side;
    this.choose(this.chosen);
  }

  search(typed) {
    this.query.type(typed);
    this.choose(this.chosen);
  }

  isChosen(ids) {
    return ids.length === this.chosen.length && ids.every((id) => this.chosen.includes(id));
  }

  hasTopic(id) {
    return !this.chosen.length || this.chosen.includes(id);
  }

  hasText(entry) {
    if (this.side && !chosenMentions(this, entry).length) return false;
    const ids = entry.topics.length ? entry.topics : [NO_TOPIC];
    return ids.some((id) => this.hasTopic(id)) && this.query.matches(entry);
  }

  /** The topic that a text is shown for: its first among the chosen ones. */
  topicOf(entry) {
    return this.topic(entry.topics.find((id) => this.hasTopic(id)) ?? entry.topics[0]);
  }

  /** Make a button choose some topics, and show whether they are chosen. */
  bind(button, ids) {
    button.addEventListener("click", () => this.toggle(ids));
    this.follow(() => button.setAttribute("aria-pressed", this.isChosen(ids)));
    return button;
  }
}

/** A text's score for one of its topics, and the explanation where the page holds it. */
export const decisionOn = (entry, id) => entry.others?.[entry.topics.indexOf(id) - 1] ?? entry;
