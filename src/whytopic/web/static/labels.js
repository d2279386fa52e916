// A field of labels, which suggests the pack's terms as the user types.

import { call, latestOnly } from "./client.js";
import { fill, html } from "./dom.js";

const nameIn = (label) => label.split("=")[0].trim();
const wordsIn = (label) => label.split("=").slice(1).join("=").trim() || null;

export class LabelsField {
  #labels;
  #suggestions = [];
  #active = -1;
  #chips = html("ul", { class: "chips row", "aria-label": "Chosen labels" });
  #list = html("ul", {
    id: "suggestions",
    class: "suggestions card",
    role: "listbox",
    hidden: true,
  });

  /** `pack()` names the pack to suggest from. */
  constructor(element, { labels, pack, onChange }) {
    this.#labels = labels;
    this.onChange = onChange;
    const suggest = latestOnly(60, async (signal) => {
      const query = new URLSearchParams({ q: this.input.value.slice(0, 100), knowledge: pack() });
      const found = await call("GET", `/api/autocomplete?${query}`, undefined, signal).catch(
        () => [],
      );
      const isWanted = this.input.value && document.activeElement === this.input;
      if (!signal.aborted) this.#suggest(isWanted ? found.flat() : []);
    });
    this.input = html("input", {
      id: "new-label",
      placeholder: "Add a label",
      role: "combobox",
      autocomplete: "off",
      autocapitalize: "off",
      enterkeyhint: "enter",
      "aria-autocomplete": "list",
      "aria-controls": "suggestions",
      "aria-describedby": "labels-help",
      oninput: () => (this.input.value.includes(",") ? this.#add(this.input.value) : suggest()),
      onkeydown: (event) => this.#press(event),
      onblur: () => this.#suggest([]),
    });
    element.classList.add("field");
    fill(
      element,
      html("label", { for: "new-label" }, "Labels"),
      html("div", { class: "labels" }, this.#chips, this.input, this.#list),
      html(
        "p",
        { id: "labels-help", class: "quiet small" },
        "Enter adds one. To describe your own: RMA=return or refund",
      ),
    );
    this.#suggest([]);
    this.#showChips();
  }

  /** Each name with its description, as the API takes them. */
  get value() {
    return Object.fromEntries(this.#labels.map((label) => [nameIn(label), wordsIn(label)]));
  }

  set value(labels) {
    this.#labels = Object.entries(labels).map(([name, words]) =>
      words ? `${name}=${words}` : name,
    );
    this.#showChips();
  }

  /** Take what was typed but not yet entered. */
  commit() {
    this.#add(this.input.value);
  }

  #add(typed) {
    for (const label of typed
      .split(",")
      .map((part) => part.trim())
      .filter(nameIn)) {
      const isOther = (other) => nameIn(other).toLowerCase() !== nameIn(label).toLowerCase();
      this.#labels = [...this.#labels.filter(isOther), label];
    }
    this.input.value = "";
    this.#suggest([]);
    this.#showChips();
    this.onChange?.();
  }

  #remove(label) {
    this.#labels = this.#labels.filter((other) => other !== label);
    this.#showChips();
    this.input.focus();
    this.onChange?.();
  }

  #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const size = this.#suggestions.length;
    if (event.isComposing) return;
    if (step && size)
      this.#suggest(this.#suggestions, (Math.max(this.#active, -(step > 0)) + step + size) % size);
    else if (event.key === "Enter") this.#add(this.#suggestions[this.#active] ?? this.input.value);
    else if (event.key === "Escape") this.#suggest([]);
    else if (event.key === "Backspace" && !this.input.value && !event.repeat)
      this.#remove(this.#labels.at(-1));
    else return;
    event.preventDefault();
  }

  #suggest(terms, active = -1) {
    [this.#suggestions, this.#active] = [terms, active];
    const option = (term, at) => {
      const onmousedown = (event) => {
        event.preventDefault(); // the field keeps the focus
        this.#add(term);
      };
      return html(
        "li",
        {
          id: `suggestion-${at}`,
          role: "option",
          "aria-selected": `${at === active}`,
          onmousedown,
        },
        term,
      );
    };
    fill(this.#list, terms.map(option)).hidden = !terms.length;
    this.input.setAttribute("aria-expanded", terms.length > 0);
    this.input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }

  #showChips() {
    const chip = (label) => {
      const remove = {
        type: "button",
        class: "bare",
        "aria-label": `Remove ${label}`,
        onclick: () => this.#remove(label),
      };
      return html("li", {}, html("span", { class: "clipped" }, label), html("button", remove, "×"));
    };
    fill(this.#chips, this.#labels.map(chip));
  }
}
