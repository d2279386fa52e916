// The form of the Try page. The address holds what it asks, so a reload or a link asks the same.

import { query } from "./client.js";
import { fill, html } from "./dom.js";
import { LabelsField } from "./labels.js";
import { byId, on, option } from "./page.js";

const DEMO_LABELS = ["space", "sport", "politics", "business", "health"];
const SWITCHES = ["allow-other", "multi-label", "saved"];

export class Question {
  chosen = null; // the label to explain, where it is not simply the best
  against = null; // the label to compare it with
  #packs;
  #hasSavedModel;
  #onChange;
  #labels = new LabelsField(byId("labels"), {
    pack: () => byId("pack").value,
    onChange: () => this.choose(null),
  });

  constructor(packs, hasSavedModel, onChange) {
    [this.#packs, this.#hasSavedModel, this.#onChange] = [packs, hasSavedModel, onChange];
    byId("saved-choice").hidden = !hasSavedModel;
    fill(
      byId("pack"),
      packs.map(({ name, language }) => option(name, `${name} (${language})`)),
    );
    on("question", "submit", (event) => event.preventDefault());
    on("question", "input", ({ target }) => {
      if (target === this.#labels.input) return;
      if (target.id === "pack") this.#showPack([]);
      this.choose(byId("relations").contains(target) ? this.chosen : null);
    });
    addEventListener("hashchange", () => this.#readAddress());
    this.#readAddress();
  }

  get text() {
    return byId("text").value;
  }

  /** The fields of a request that choose the model. The saved one takes none. */
  get settings() {
    if (byId("saved").checked) return {};
    return {
      labels: Object.fromEntries(this.#labels.value),
      knowledge: byId("pack").value,
      method: byId("method").value,
      without: switchedOff(),
      allow_other: byId("allow-other").checked,
      multi_label: byId("multi-label").checked,
    };
  }

  choose(label) {
    this.chosen = label;
    this.#changed();
    this.#writeAddress();
  }

  compareWith(label) {
    this.against = label;
    this.#writeAddress();
  }

  #changed() {
    const off = switchedOff().length;
    fill(byId("switched-off"), off > 0 && `(${off} off)`);
    byId("settings").hidden = byId("saved").checked;
    this.#onChange();
  }

  /** It goes after the "#", which a browser sends to no server or proxy. */
  #writeAddress() {
    const asked = query({
      text: this.text,
      pack: byId("pack").value,
      method: byId("method").value,
      without: switchedOff(),
      on: SWITCHES.filter((id) => byId(id).checked),
      why: this.chosen,
      not: this.against,
    });
    for (const [name, words] of this.#labels.value) {
      asked.append("label", name);
      asked.append("as", words);
    }
    history.replaceState(null, "", `#${asked}`);
  }

  #readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const isDemo = !asked.size;
    const [names, words] = [isDemo ? DEMO_LABELS : asked.getAll("label"), asked.getAll("as")];
    this.#labels.value = names.map((name, at) => [name, words[at] ?? ""]);
    [this.chosen, this.against] = [asked.get("why"), asked.get("not")];
    byId("text").value = isDemo ? byId("text").defaultValue : asked.get("text");
    for (const id of ["pack", "method"]) {
      byId(id).value = asked.get(id);
      byId(id).selectedIndex = Math.max(0, byId(id).selectedIndex);
    }
    for (const id of SWITCHES) byId(id).checked = asked.has("on", id);
    byId("saved").checked = this.#hasSavedModel && (isDemo || byId("saved").checked);
    this.#showPack(asked.getAll("without"));
    this.#changed();
  }

  #showPack(without) {
    const pack = this.#packs[byId("pack").selectedIndex];
    const choice = ([value, forward]) => {
      const box = html("input", { type: "checkbox", value, checked: !without.includes(value) });
      const wordings = [...new Set([forward, pack.backward[value]])].join(" / ");
      return html("label", { class: "choice", title: value }, box, wordings);
    };
    fill(byId("relations"), Object.entries(pack.relations).map(choice));
    fill(byId("credits"), `The pack “${pack.name}” draws on: ${pack.credits.join("; ")}.`);
  }
}

function switchedOff() {
  return [...byId("relations").querySelectorAll("input:not(:checked)")].map((box) => box.value);
}
