// A field of labels, which suggests the pack's terms as the user types.

import { call, latestOnly, query } from "./client.js";
import { fill, html } from "./dom.js";
import { parseLabels } from "./pasting.js";

export class LabelsField {
  #labels = new Map(); // from each name to its description
  #suggestions = [];
  #active = -1;
  #chips = html("ul", { class: "chips row", "aria-label": "Chosen labels" });
  #list = html("ul", { id: "suggestions", class: "suggestions card", role: "listbox" });

  /** `pack()` names the pack to suggest from. */
  constructor(element, { pack, onChange }) {
    this.onChange = onChange;
    const suggest = latestOnly(60, async (signal) => {
      const asked = query({ q: this.input.value.slice(0, 100), knowledge: pack() });
      const found = await call("GET", `/api/autocomplete?${asked}`, undefined, signal).catch(
        () => [],
      );
      const isWanted = this.input.value && document.activeElement === this.input;
      if (!signal.aborted) this.#suggest(isWanted ? found.flat() : []);
    });
    const isComplete = () => /\n|^[^=\t]*,[^=]*$/.test(this.input.value);
    // An <input> would join the lines of a pasted list.
    this.input = html("textarea", {
      id: "new-label",
      rows: 1,
      placeholder: "Add a label",
      role: "combobox",
      autocapitalize: "off",
      enterkeyhint: "enter",
      "aria-autocomplete": "list",
      "aria-controls": "suggestions",
      "aria-describedby": "labels-help",
      oninput: () => (isComplete() ? this.commit() : suggest()),
      onkeydown: (event) => this.#press(event),
      onblur: () => this.#suggest([]),
    });
    const help = "Enter adds one, or paste a list. To describe one: RMA=return, refund";
    element.classList.add("field");
    fill(
      element,
      html("label", { for: "new-label" }, "Labels"),
      html("div", { class: "labels" }, this.#chips, this.input, this.#list),
      html("p", { id: "labels-help", class: "quiet small" }, help),
    );
    this.#suggest([]);
  }

  /** Pairs of a name and its description, which may be empty. */
  get value() {
    return [...this.#labels];
  }

  set value(labels) {
    this.#labels = new Map(labels);
    this.#showChips();
  }

  /** Follow the project's labels from `before` to `after`, and keep what the user has changed. */
  rebase(before, after) {
    const labels = this.value.flatMap(([name, words]) => {
      const old = before.find((label) => label.name === name);
      if (!old) return [[name, words]];
      const now = after.find(({ id }) => id === old.id);
      return now ? [[now.name, words === old.description ? now.description : words]] : [];
    });
    const added = after.filter(({ id }) => !before.some((label) => label.id === id));
    this.value = [...labels, ...added.map(({ name, description }) => [name, description])];
  }

  /** Take what was typed but not yet entered. */
  commit() {
    this.#add(parseLabels(this.input.value));
  }

  #add(labels) {
    for (const [name, words] of labels) {
      const isSame = (other) => other.toLowerCase() === name.toLowerCase();
      this.#labels.delete([...this.#labels.keys()].find(isSame));
      this.#labels.set(name, words);
    }
    this.input.value = "";
    this.#suggest([]);
    this.#showChips();
    this.onChange?.();
  }

  #remove(name) {
    this.#labels.delete(name);
    this.#showChips();
    this.input.focus();
    this.onChange?.();
  }

  /** The label stays as it is until the new wording is entered. */
  #describe(name) {
    this.commit();
    this.input.value = `${name}=${this.#labels.get(name)}`;
    this.input.focus();
  }

  #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const [size, chosen] = [this.#suggestions.length, this.#suggestions[this.#active]];
    if (event.isComposing) return;
    if (step && size)
      this.#suggest(this.#suggestions, (Math.max(this.#active, -(step > 0)) + step + size) % size);
    else if (event.key === "Enter" && chosen) this.#add([[chosen, ""]]);
    else if (event.key === "Enter") this.commit();
    else if (event.key === "Escape") this.#suggest([]);
    else if (event.key === "Backspace" && !this.input.value && !event.repeat)
      this.#remove([...this.#labels.keys()].at(-1));
    else return;
    event.preventDefault();
  }

  #suggest(terms, active = -1) {
    [this.#suggestions, this.#active] = [terms, active];
    const suggestion = (term, at) => {
      const onmousedown = (event) => {
        event.preventDefault(); // the field keeps the focus
        this.#add([[term, ""]]);
      };
      const state = { id: `suggestion-${at}`, "aria-selected": `${at === active}` };
      return html("li", { role: "option", ...state, onmousedown }, term);
    };
    fill(this.#list, terms.map(suggestion)).hidden = !terms.length;
    this.input.setAttribute("aria-expanded", terms.length > 0);
    this.input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }

  #showChips() {
    const button = (title, onclick, ...content) =>
      html(
        "button",
        { type: "button", class: "bare", "aria-label": title, title, onclick },
        content,
      );
    const chip = ([name, words]) => {
      const description = words && html("span", { class: "quiet" }, `=${words}`);
      return html(
        "li",
        {},
        button(`Describe ${name}`, () => this.#describe(name), name, description),
        button(`Remove ${name}`, () => this.#remove(name), "×"),
      );
    };
    fill(this.#chips, this.value.map(chip));
  }
}
